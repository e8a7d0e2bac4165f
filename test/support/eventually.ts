import { setTimeout as nextTry } from 'node:timers/promises';

/** Repeats a check until it stops throwing, and gives its result. */
export async function eventually(check, timeoutMs = 20_000) {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > deadline) throw error;
      await nextTry(15);
    }
  }
}

/** The error that a promise rejects with. Fails if it resolves. */
export function rejection(promise) {
  return promise.then(
    () => Promise.reject(new Error('Expected a rejection')),
    (error) => error,
  );
}
