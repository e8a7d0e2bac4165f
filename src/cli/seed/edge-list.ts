import { OperatorError } from '../../platform/errors.ts';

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

/**
 * Reads two member numbers a line. Further columns, such as a weight, are passed over, as are comments,
 * headings before the first pair, repeated and reversed pairs, and members paired with themselves.
 * So is a first column with an empty heading, which is how pandas and R write row numbers.
 */
export function readEdgeList(text: string): Graph {
  const edges: Edge[] = [];
  let firstColumn = 0;
  for (const [index, line] of text.split(/\r\n|\r|\n/).entries()) {
    const fields = fieldsOf(line);
    if (fields.every((field) => field === '')) continue;
    const [first = '', second = ''] = fields.slice(firstColumn);
    if (MEMBER_NUMBER.test(first) && MEMBER_NUMBER.test(second)) {
      edges.push([Number(first), Number(second)]);
      continue;
    }
    const isHeading = edges.length === 0 && !/^["']?-?\d/.test(first) && !/^-?\d+($|[,;|\t])/.test(second);
    if (isHeading) {
      firstColumn = fields[0] === '' ? 1 : 0;
      continue;
    }
    throw new OperatorError(
      `Line ${index + 1} should hold two member numbers, but reads ${JSON.stringify(line.slice(0, 80))}.`,
    );
  }
  const graph = graphOf(edges);
  if (graph.friendships.length === 0) {
    throw new OperatorError(
      'The file holds no friendships. Each line should hold two member numbers, such as "1 2".',
    );
  }
  return graph;
}
