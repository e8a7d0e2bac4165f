import { errorMessage } from '../../src/platform/errors.ts';

let passed = 0;
let failed = 0;

export async function check(name: string, work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
    passed++;
    console.log(`ok      ${name}`);
  } catch (error) {
    failed++;
    console.log(`FAILED  ${name}: ${errorMessage(error)}`);
  }
}

export function printTally(): void {
  console.log(`${passed} passed, ${failed} failed`);
  process.exitCode = failed > 0 ? 1 : 0;
}
