import { z } from 'zod';
import { REASON_TYPES, reasonToBefriend } from '../../domain/search/recommendations.ts';
import type { SuggestionRow } from '../../projections/graph/suggestion-queries.ts';
import type { FoundMember } from '../../projections/search/queries.ts';
import { label } from '../shapes/fields.ts';
import { FriendItem, presentPerson, presentUser, UserSummary } from '../shapes/members.ts';
import type { Stage } from '../shapes/stage.ts';

export const q = label(200).meta({ description: 'Plain text: no character in it is an operator.' });
export const BY_RELEVANCE = { sortBy: ['relevance'] } as const;

export const Hashtag = z
  .object({ tag: z.string().meta({ description: 'In lower case, without its `#`.' }), postsCount: z.int() })
  .meta({ id: 'Hashtag' });

export const FoundUser = UserSummary.extend({ isFriend: z.boolean() }).meta({ id: 'FoundUser' });

export function presentFoundUser(stage: Stage, { card, isFriend }: FoundMember): z.output<typeof FoundUser> {
  return { ...presentUser(stage, card), isFriend };
}

export const reasonFields = { reasonType: z.enum(REASON_TYPES), reason: z.string() };

export const FriendSuggestion = FriendItem.extend({ mutualFriendsCount: z.int(), ...reasonFields }).meta({
  id: 'FriendSuggestion',
});

export function presentSuggestion(stage: Stage, person: SuggestionRow): z.output<typeof FriendSuggestion> {
  const count = person.mutual_friends;
  return { ...presentPerson(stage, person), mutualFriendsCount: count, ...reasonToBefriend(count) };
}
