import { conflict, Refusal } from '../domain/refusal.ts';
import { type Answer, type KeyedRequest, reserve, storeAnswer } from '../eventstore/vault/answers.ts';
import type { Services } from './command.ts';

// Twins that meet in one process take turns, so the second finds the first's answer. On two nodes they
// run side by side as one command, whose events can be appended only once.
const underWay = new Map<string, Promise<unknown>>();

async function inTurn<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
  const turn = (underWay.get(name) ?? Promise.resolve()).then(work, work);
  underWay.set(name, turn);
  try {
    return await turn;
  } finally {
    if (underWay.get(name) === turn) underWay.delete(name);
  }
}

/**
 * Runs a request unless it has been answered before, in which case it gives that answer again.
 * An answer that is streamed cannot be kept: its request runs again, as the same command.
 */
export function answerOnce<Streamed extends (...args: never[]) => unknown = never>(
  { vault, clock }: Services,
  request: KeyedRequest,
  run: (commandId: string) => Promise<Answer | Streamed>,
): Promise<Answer | Streamed> {
  return inTurn(`${request.memberId} ${request.key}`, async () => {
    const { commandId, isSameRequest, answer } = await reserve(vault, request, clock.now());
    if (!isSameRequest) throw conflict('This Idempotency-Key has been used for a different request.');
    if (answer === 'erased')
      throw new Refusal('NOT_FOUND', 'This request was carried out, and its result since deleted.');
    if (answer) return answer;
    const first = await run(commandId);
    if (typeof first !== 'function') await storeAnswer(vault, request, commandId, first);
    return first;
  });
}
