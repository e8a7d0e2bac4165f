export interface Line {
  readonly isReporters: boolean;
  readonly content: string;
}

/** Room for the longest message several times over. */
const MOST_QUOTED_UNITS = 30_000;

/**
 * A report's reason, followed by as much of the chat's end as fits. All that members wrote is quoted on
 * one line, so that neither can put words in the other's mouth.
 */
export function withTranscript(reason: string, newestFirst: readonly Line[], total: number): string {
  const quoted: string[] = [];
  let length = 0;
  for (const { isReporters, content } of newestFirst) {
    if (length >= MOST_QUOTED_UNITS) break;
    quoted.unshift(`${isReporters ? 'Reporter' : 'Reported'}: ${quote(content)}`);
    length += content.length;
  }
  return [
    `Stranger chat: ${quote(reason)}`,
    `The last ${quoted.length} of ${total} messages:`,
    ...quoted,
  ].join('\n');
}

const quote = (text: string): string => JSON.stringify(text.replace(/[\u0085\u2028\u2029]/g, '\n'));
