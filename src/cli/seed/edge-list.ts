import { OperatorError } from '../../platform/errors.ts';
import { type Columns, memberColumns } from './columns.ts';

export type Edge = readonly [number, number];

export interface Graph {
  /** In rising order. */
  readonly members: readonly number[];
  /** Each pair once, the lower number first, in rising order. */
  readonly friendships: readonly Edge[];
}

// A spreadsheet's error, such as #REF! or #N/A, is no comment: passing over it would lose a friendship.
const COMMENT = /(#(?![A-Z/0]+[!?]|N\/A)|%|\/\/).*/;
// Fifteen digits stay exact as a number, and fit a username after "user".
const MEMBER_NUMBER = /^\d{1,15}(\.00?)?$/;

/** A line's first separator is its only one, so that "1,204;3" is refused and not read as 1 and 204. */
function fieldsOf(line: string): string[] {
  const content = line.replace(COMMENT, '').trim();
  const separator = /^[^\s,;|]* *([,;|\t])/.exec(content)?.[1] ?? ' ';
  return content
    .split(separator === ' ' || separator === '\t' ? new RegExp(`${separator}+`) : separator)
    .map((field) =>
      field
        .trim()
        .replace(/^(["'])(.*)\1$/, '$2')
        .trim(),
    );
}

export function graphOf(edges: Iterable<Edge>): Graph {
  const pairs = new Map<string, Edge>();
  for (const [a, b] of edges) {
    const pair: Edge = a < b ? [a, b] : [b, a];
    if (a !== b) pairs.set(pair.join(), pair);
  }
  const friendships = [...pairs.values()].sort((x, y) => x[0] - y[0] || x[1] - y[1]);
  return { members: [...new Set(friendships.flat())].sort((a, b) => a - b), friendships };
}

interface Line {
  readonly number: number;
  readonly text: string;
  readonly fields: readonly string[];
}

const isHeading = ({ fields: [first = '', second = ''] }: Line): boolean =>
  !/^["']?-?\d/.test(first) && !/^-?\d+($|[,;|\t])/.test(second);

/** Three numbers a line, of which the first counts the lines, could be read in two ways. */
function isNumbered(rows: readonly Line[]): boolean {
  const start = Number(rows[0]?.fields[0]);
  const counts = ({ fields: [first, , third = ''] }: Line, index: number): boolean =>
    Number(first) === start + index && MEMBER_NUMBER.test(third);
  return rows.length > 1 && rows.every(counts);
}

function columnsOf(heading: Line | undefined, rows: readonly Line[]): Columns {
  const width = (heading?.fields.findLastIndex((field) => field !== '') ?? 0) + 1;
  // A title is no heading: its words do not match the columns.
  if (heading && width > 2 && width <= (rows[0]?.fields.length ?? 0))
    return memberColumns(heading.fields.slice(0, width), heading.number);
  if (!isNumbered(rows)) return [0, 1];
  throw new OperatorError(
    'The first column may be row numbers. Add a line of headings, such as "id,user_id,friend_id".',
  );
}

/**
 * Reads two member numbers a line: from the columns that the headings name, or else from the first two.
 * Comments, titles, repeated and reversed pairs, and members paired with themselves are passed over.
 */
export function readEdgeList(text: string): Graph {
  const lines = text
    .split(/\r\n|\r|\n/)
    .map((line, index): Line => ({ number: index + 1, text: line, fields: fieldsOf(line) }))
    .filter(({ fields }) => fields.some((field) => field !== ''));
  const start = lines.findIndex((line) => !isHeading(line));
  const rows = start < 0 ? [] : lines.slice(start);
  const columns = columnsOf(lines[start - 1], rows);

  const edges = rows.map(({ number, text: line, fields }): Edge => {
    const [first = '', second = ''] = columns.map((column) => fields[column]);
    if (MEMBER_NUMBER.test(first) && MEMBER_NUMBER.test(second)) return [Number(first), Number(second)];
    throw new OperatorError(
      `Line ${number} should hold two member numbers, but reads ${JSON.stringify(line.slice(0, 80))}.`,
    );
  });
  const graph = graphOf(edges);
  if (graph.friendships.length === 0) {
    throw new OperatorError(
      'The file holds no friendships. Each line should hold two member numbers, such as "1 2".',
    );
  }
  return graph;
}
