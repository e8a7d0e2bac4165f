import type { Table } from './table.ts';

/** For columns that mean the same in every table, unless a table's own note says otherwise. */
const COMMON_NOTES: Readonly<Record<string, string>> = {
  ordinal: 'The number in the log, from 1, of the event that made the row.',
  changed_ordinal: 'The ordinal of its latest change.',
  revision: 'The number in its stream, from 0, of the event that last changed it.',
  deleted: 'It has been deleted. Leave such rows out of a count.',
  hidden: 'A moderator has hidden it.',
  held: 'This revision was sent to screening. Others see it once `approved_revision` equals `revision`.',
  approved_revision: 'The revision that screening approved, if that was its last verdict.',
  rejected_revision: 'The revision that screening rejected, if that was its last verdict.',
  words: 'Its words, as they are searched.',
};

export const noteOn = ({ notes }: Table, column: string): string | undefined =>
  notes?.[column] ?? COMMON_NOTES[column];
