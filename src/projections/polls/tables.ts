import { sql } from '../../platform/postgres/database.ts';
import { counter, flag, integer, integers, nullable, table, text, timestamp, uuid } from '../engine/table.ts';

export const polls = table({
  name: 'polls',
  description: 'The poll of a post.',
  columns: {
    post_id: uuid,
    author_id: uuid,
    is_multiple: flag,
    closes_at: nullable(timestamp),
    voters: counter,
  },
  notes: {
    is_multiple: 'A voter may choose several options.',
    voters: 'How many members have voted.',
  },
  key: ['post_id'],
  indexes: ['(author_id)'],
  partOf: { type: 'Post', column: 'post_id' },
  owner: {
    column: 'author_id',
    purge: 'by events',
    exported: {
      as: 'polls',
      select: `post_id, is_multiple, closes_at,
        array(select text from poll_options where post_id = polls.post_id order by index) as options`,
    },
  },
});

export const pollOptions = table({
  name: 'poll_options',
  description:
    'The options of each poll. Where several may be chosen, their votes add up to more than the voters.',
  columns: { post_id: uuid, index: integer, votes: counter, text },
  notes: {
    index: 'Its place, from 0.',
  },
  key: ['post_id', 'index'],
  partOf: { type: 'Post', column: 'post_id', text: 'text' },
  owner: 'none',
});

export const pollVotes = table({
  name: 'poll_votes',
  description: "Each member's vote in a poll.",
  columns: { post_id: uuid, member_id: uuid, choices: integers, by_suspended: flag },
  notes: {
    choices: 'The `index` of each option chosen.',
  },
  key: ['post_id', 'member_id'],
  indexes: ['(member_id)'],
  partOf: { type: 'Post', column: 'post_id' },
  owner: {
    column: 'member_id',
    purge: (memberId) => sql`
      with deleted as (delete from poll_votes where member_id = ${memberId} returning *),
      gone as (select * from deleted where not by_suspended),
        uncounted as (update polls set voters = voters - 1 where post_id in (select post_id from gone))
      update poll_options option set votes = votes - 1
      from gone where option.post_id = gone.post_id and option.index = any(gone.choices)`,
    exported: { as: 'votes', select: 'post_id, choices' },
  },
});
