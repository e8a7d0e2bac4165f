import { errorMessage } from '../../platform/errors.ts';

/** A `problem` stops Kith or a part of it from working. A `warning` is worth a look. */
export interface Finding {
  readonly subject: string;
  readonly verdict: 'ok' | 'warning' | 'problem';
  /** What was found and, unless all is well, what to do. */
  readonly message: string;
}

const finding =
  (verdict: Finding['verdict']) =>
  (subject: string, message: string): Finding => ({ subject, verdict, message });

export const fine = finding('ok');
export const warning = finding('warning');
export const problem = finding('problem');

/** Runs a check that gives what it found in words, and throws if that is a problem. */
export async function attempt(subject: string, check: () => Promise<string>, advice = ''): Promise<Finding> {
  try {
    return fine(subject, await check());
  } catch (error) {
    return problem(subject, `${errorMessage(error)} ${advice}`.trim());
  }
}

const hanging = (margin: string, text: string): string =>
  margin + text.replaceAll('\n', `\n${' '.repeat(margin.length)}`);

export const findingLine = ({ subject, verdict, message }: Finding): string =>
  hanging(`${verdict.padEnd(8)} ${subject.padEnd(12)} `, message);

export const factLine = ({ subject, message }: Finding): string =>
  hanging(`  ${subject.padEnd(12)} `, message);
