import { InvalidArgumentError } from 'commander';
import { destination } from 'pino';
import { type Role, startKith } from '../app.ts';
import { OperatorError } from '../platform/errors.ts';
import { createLogger, type Logger, readableLog } from '../platform/logger.ts';
import { readSettings } from '../platform/settings.ts';
import type { Services } from '../services.ts';

/** Under npm one Ctrl-C arrives twice: from the terminal, and passed on by npm. */
const ECHO_MS = 1000;

/** Fires on the first Ctrl-C or SIGTERM, so that work can end in good order. A second one ends the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  let firstAt: number | undefined;
  const interrupt = (): void => {
    firstAt ??= performance.now();
    if (performance.now() - firstAt > ECHO_MS) process.exit(130);
    controller.abort(new OperatorError('Interrupted.'));
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  return controller.signal;
}

/** Standard output is for a command's results, so its log goes to standard error. */
export function commandLogger(): Logger {
  return createLogger('warn', process.stderr.isTTY ? readableLog(2) : destination(2));
}

/**
 * Runs a command against the data, beside a running service or without one. It takes up the roles given
 * only while no other process has them.
 */
export async function withKith<Result>(
  roles: readonly Role[],
  work: (services: Services, signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const signal = interruption();
  const kith = await startKith({ settings: readSettings(process.env), logger: commandLogger(), roles });
  try {
    return await work(kith.services, signal);
  } finally {
    await kith.stop();
  }
}

export function countArgument(text: string): number {
  if (!/^\d[\d_,]*$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text.replace(/[_,]/g, ''));
}

/** Reads one of some words, in any case. */
export function oneOfArgument<Word extends string>(words: readonly Word[]): (text: string) => Word {
  return (text) => {
    const word = words.find((each) => each.toLowerCase() === text.trim().toLowerCase());
    if (!word) throw new InvalidArgumentError(`It must be one of ${words.join(', ')}.`);
    return word;
  };
}

export const counted = (amount: number, thing: string): string =>
  `${amount.toLocaleString('en')} ${thing}${amount === 1 ? '' : 's'}`;
