import type { Pair } from '../../domain/relationships.ts';
import { attentionGained } from '../../domain/stories/response.ts';
import { sql } from '../../platform/database.ts';
import type { Numbered, Projection } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import { bigint, counter, table, uuid } from '../engine/table.ts';

/** How often one member has responded to another. */
const interactions = table({
  name: 'interactions',
  columns: { member_id: uuid, author_id: uuid, count: counter },
  key: ['member_id', 'author_id'],
});

/** The last event that could change a member's own feed, or their posts' place in anyone's. */
const feedChanges = table({
  name: 'feed_changes',
  columns: { member_id: uuid, ordinal: bigint },
  key: ['member_id'],
});

function touch(rows: Rows, { ordinal }: Numbered, ...memberIds: string[]): void {
  for (const member_id of memberIds) rows.put(feedChanges, { member_id, ordinal });
}

function interact(rows: Rows, event: Numbered, memberId: string, authorId: string, count: number): void {
  touch(rows, event, memberId, authorId);
  if (memberId !== authorId)
    rows.tally(interactions, { member_id: memberId, author_id: authorId }, { count });
}

type Happening<Data> = Numbered & { readonly data: Data };

const touchAuthor = (event: Happening<{ authorId: string }>, rows: Rows): void =>
  touch(rows, event, event.data.authorId);
const touchOwner = (event: Happening<{ ownerId: string }>, rows: Rows): void =>
  touch(rows, event, event.data.ownerId);
const touchPair = (event: Happening<Pair>, rows: Rows): void =>
  touch(rows, event, event.data.memberId, event.data.otherId);

function responding<Data extends { memberId: string; authorId: string }>(
  weigh: (data: Data) => number,
): (event: Happening<Data>, rows: Rows) => void {
  return (event, rows) => interact(rows, event, event.data.memberId, event.data.authorId, weigh(event.data));
}

export const feedProjection: Projection = {
  name: 'feed',
  version: 1,
  tables: [interactions, feedChanges],
  on: {
    ReactionAdded: responding(({ replaces }) => (replaces ? 0 : 1)),
    ReactionRemoved: responding(() => -1),
    StoryViewed: responding((view) => attentionGained(view)),
    StoryReacted: responding(({ replaces }) => (replaces ? 0 : 1)),
    StoryReplied: responding(() => 2),
    CommentAdded: (event, rows) => interact(rows, event, event.data.authorId, event.data.postAuthorId, 2),
    CommentDeleted: (event, rows) => touch(rows, event, event.data.postAuthorId),
    PostCreated: touchAuthor,
    PostEdited: touchAuthor,
    PostDeleted: touchAuthor,
    ItemScreened: touchOwner,
    ModeratorActed: touchOwner,
    FriendRequestAccepted: touchPair,
    FriendshipEnded: touchPair,
    MemberFollowed: touchPair,
    MemberUnfollowed: touchPair,
    MemberBlocked: touchPair,
    MemberUnblocked: touchPair,
    MemberDataPurged(event, rows) {
      touch(rows, event, event.data.memberId);
      rows.run(sql`delete from interactions where member_id = ${event.data.memberId}`);
    },
  },
};
