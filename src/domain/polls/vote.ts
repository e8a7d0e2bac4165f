import { z } from 'zod';
import { conflict, invalid } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, memberKey } from '../schema.ts';

export const stream = ({ postId, memberId }: Ids): Aggregate<Choices, Event> => ({
  name: `vote-${postId}_${memberId}`,
  initial: [],
  evolve: (_before, { data }) => data.choices ?? [],
  lastEventSuffices: true,
});

const ids = { postId: id, memberId: id };
type Ids = z.output<z.ZodObject<typeof ids>>;
const choices = z.array(z.int());
/** The indexes of options, in rising order. */
type Choices = z.output<typeof choices>;

export const events = {
  VoteCast: event({
    summary: 'A member voted in a poll, in place of the choices in `replaces`. No choices take a vote back.',
    facts: ids,
    personal: { fields: { choices, replaces: choices }, key: ({ memberId }) => memberKey(memberId) },
  }),
};
export type Event = EventOf<typeof events>;

export interface Rules {
  readonly optionCount: number;
  readonly isMultiple: boolean;
  readonly isClosed: boolean;
}

export function cast(
  before: Choices,
  ids: Ids,
  wanted: Choices,
  { optionCount, isMultiple, isClosed }: Rules,
): Event[] {
  const choices = [...new Set(wanted)].sort((a, b) => a - b);
  if (choices.some((choice) => choice >= optionCount))
    throw invalid('choices', `The options are numbered from 0 to ${optionCount - 1}.`);
  if (choices.length > 1 && !isMultiple) throw invalid('choices', 'This poll takes one choice.');
  if (choices.join() === before.join()) return [];
  if (isClosed) throw conflict('This poll has closed.');
  return [{ type: 'VoteCast', data: { ...ids, choices, replaces: before } }];
}
