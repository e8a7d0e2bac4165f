import { z } from 'zod';
import { REASON_TYPES, reasonToBefriend } from '../../domain/search/recommendations.ts';
import type { SuggestionRow } from '../../projections/friendships/suggestion-queries.ts';
import type { FoundMember } from '../../projections/search/queries.ts';
import { FriendItem, presentPerson, presentUser, standingFields, UserSummary } from '../../wire/accounts.ts';
import type { ViewContext } from '../../wire/context.ts';
import { label } from '../../wire/fields.ts';

export const q = label(200).meta({ description: 'Plain text: no character in it is an operator.' });
export const BY_RELEVANCE = { sortBy: ['relevance'] } as const;

export const Hashtag = z
  .object({ tag: z.string().meta({ description: 'In lower case, without its `#`.' }), postsCount: z.int() })
  .meta({ id: 'Hashtag' });

export const FoundUser = UserSummary.extend({ isFriend: z.boolean(), ...standingFields }).meta({
  id: 'FoundUser',
});

export function presentFoundUser(
  context: ViewContext,
  { card, ...standing }: FoundMember,
): z.output<typeof FoundUser> {
  return { ...presentUser(context, card), ...standing, isFriend: standing.relationship.status === 'Friends' };
}

export const reasonFields = { reasonType: z.enum(REASON_TYPES), reason: z.string() };

export const FriendSuggestion = FriendItem.extend({ mutualFriendsCount: z.int(), ...reasonFields }).meta({
  id: 'FriendSuggestion',
});

export function presentSuggestion(
  context: ViewContext,
  person: SuggestionRow,
): z.output<typeof FriendSuggestion> {
  const count = person.mutual_friends;
  return { ...presentPerson(context, person), mutualFriendsCount: count, ...reasonToBefriend(count) };
}
