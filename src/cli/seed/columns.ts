import { OperatorError } from '../../platform/errors.ts';

export type Columns = readonly [number, number];

// Each step leaves out more, until two columns remain.
const NOT_MEMBERS: readonly RegExp[] = [
  /^$|^unnamed|weight|strength|score|count|status|type|since|date|time|year|created|updated|(^|_)at$/,
  /^(#|id|pk|no|nr|num|number|row|index|line|(row|edge|friendship|relation(ship)?|link|connection)_?(id|no|number))$/,
  /^(?!.*(user|friend|member|person|account|node|source|target|src|dst|from|to|follow|request|address|send|recei|recip))/,
];

/** Which two columns of a file hold the members, by their headings. */
export function memberColumns(headings: readonly string[], line: number): Columns {
  let columns = headings.map((heading, index) => ({
    name: heading.toLowerCase().replace(/[\s.-]+/g, '_'),
    index,
  }));
  for (const pattern of NOT_MEMBERS) {
    const rest = columns.filter(({ name }) => !pattern.test(name));
    if (columns.length > 2 && rest.length >= 2) columns = rest;
  }
  const [first, second, third] = columns;
  if (first && second && !third) return [first.index, second.index];
  throw new OperatorError(
    `Line ${line} does not say which two columns hold the members. Head them "user_id" and "friend_id".`,
  );
}
