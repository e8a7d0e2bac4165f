import type { AnyCommand } from '../../commands/engine/command.ts';
import * as Moderation from '../../domain/moderation/moderation.ts';
import * as Post from '../../domain/posts/post.ts';
import * as Reaction from '../../domain/posts/reaction.ts';
import { notFound } from '../../domain/refusal.ts';
import type { PostHistory, PostTopic } from '../../domain/webhooks/post-news.ts';
import type { Topic } from '../../domain/webhooks/webhook.ts';
import { decode, withoutPersonalFields } from '../../eventstore/codec.ts';
import { cardOfRow, type MemberCard, requireMember } from '../../projections/accounts/queries.ts';
import type { View } from '../../projections/audience.ts';
import { requireEvent } from '../../projections/events/queries.ts';
import { findGroup } from '../../projections/groups/queries.ts';
import { requireComment } from '../../projections/posts/comment-queries.ts';
import { loadPost, requirePost } from '../../projections/posts/post-queries.ts';
import { privacyOf } from '../../projections/privacy/queries.ts';
import type { Services } from '../../services.ts';

/** What happened, in ids. Its words are looked up when it is sent. */
export type WebhookEvent =
  | { topic: PostTopic; postId: string }
  | { topic: 'comment.created'; commentId: string }
  | { topic: 'reaction.added'; ids: Reaction.Ids; reaction: Reaction.Reaction }
  | { topic: 'group.created'; groupId: string }
  | { topic: Extract<Topic, `event.${string}`>; eventId: string }
  | { topic: 'user.registered'; memberId: string }
  | {
      topic: 'friend.request.sent' | 'friend.request.accepted';
      friendshipId: number;
      fromId: string;
      toId: string;
    };

export async function historyOfPosts({ store }: Services, postIds: readonly string[]): Promise<PostHistory> {
  const streams = postIds.flatMap((id) => [Post.stream(id), Moderation.stream({ targetId: id })]);
  const records = (await Promise.all(streams.map(({ name }) => store.readStream(name)))).flat();
  records.sort((a, b) => (a.position < b.position ? -1 : 1));
  return (await decode(records, withoutPersonalFields)) as PostHistory;
}

const user = ({ id, username, fullName }: MemberCard): object => ({ id, username, fullName });

async function publicUser(view: View, memberId: string): Promise<object> {
  return user(cardOfRow(await requireMember(view, memberId)));
}

async function publicPost(view: View, postId: string): Promise<object> {
  const { id, author, caption, hashtags, media, sharedPostId, createdAt, editedAt } = await loadPost(
    view,
    postId,
  );
  const mediaIds = media?.map((file) => file.id) ?? [];
  return { id, author: user(author), caption, hashtags, mediaIds, sharedPostId, createdAt, editedAt };
}

async function publicComment(view: View, commentId: string): Promise<object> {
  const { id, postId, parentCommentId, author, content, createdAt } = await requireComment(view, commentId);
  return { id, postId, parentCommentId, author: user(author), content, createdAt };
}

const NOBODY = '00000000-0000-0000-0000-000000000000';

/** No group or event is shown without a token, so these are read as a member who has no ties. */
const asAnyMember = (view: View): View => ({ ...view, viewerId: NOBODY });

async function publicGroup(view: View, groupId: string): Promise<object> {
  const group = await findGroup(asAnyMember(view), groupId);
  if (group?.privacy !== 'Public') throw notFound('Group');
  return { id: group.id, name: group.name, description: group.description, createdAt: group.created_at };
}

async function publicEvent(view: View, eventId: string): Promise<object> {
  const { id, host, title, description, location, ...event } = await requireEvent(asAnyMember(view), eventId);
  const times = { startsAt: event.starts_at, endsAt: event.ends_at, timeZone: event.time_zone };
  return {
    id,
    host: host && user(host),
    title,
    description,
    location,
    ...times,
    groupId: event.group_id,
    isCancelled: event.cancelled,
  };
}

/** What anyone at all may see of it now. Throws "not found" if that is nothing. */
export async function publicDataOf(
  { services, view: own }: AnyCommand,
  webhookEvent: WebhookEvent,
): Promise<object> {
  const view = { ...own, viewerId: null };
  switch (webhookEvent.topic) {
    case 'post.created':
    case 'post.updated':
      return publicPost(view, webhookEvent.postId);
    case 'post.deleted':
      return { id: webhookEvent.postId };
    case 'comment.created':
      return publicComment(view, webhookEvent.commentId);
    case 'reaction.added': {
      const { postId, commentId = null, memberId } = webhookEvent.ids;
      await (commentId ? requireComment(view, commentId) : requirePost(view, postId));
      const standing = (await services.aggregates.load(Reaction.stream(webhookEvent.ids))).state;
      if (standing !== webhookEvent.reaction) throw notFound('Reaction');
      return { postId, commentId, type: standing, user: await publicUser(view, memberId) };
    }
    case 'group.created':
      return publicGroup(view, webhookEvent.groupId);
    case 'event.created':
    case 'event.updated':
    case 'event.cancelled':
      return publicEvent(view, webhookEvent.eventId);
    case 'user.registered':
      if (!(await privacyOf(view.db, webhookEvent.memberId)).isDiscoverable) throw notFound('Member');
      return publicUser(view, webhookEvent.memberId);
    case 'friend.request.sent':
    case 'friend.request.accepted': {
      const { friendshipId, fromId: fromUserId, toId: toUserId } = webhookEvent;
      await Promise.all([requireMember(view, fromUserId), requireMember(view, toUserId)]);
      const choices = await Promise.all([fromUserId, toUserId].map((id) => privacyOf(view.db, id)));
      if (choices.some(({ whoCanSeeFriends }) => whoCanSeeFriends === 'OnlyMe')) throw notFound('Friendship');
      return { friendshipId, fromUserId, toUserId };
    }
  }
}

/** Has the shape of the real thing, and is about nobody. */
export function sampleDataOf(topic: Topic, createdAt: string): object {
  const [id, postId] = [NOBODY, NOBODY];
  const author = { id, username: 'test', fullName: 'Test' };
  const post = { id, author, caption: 'A test.', hashtags: [], mediaIds: [], sharedPostId: null, createdAt };
  const friendship = { friendshipId: 0, fromUserId: id, toUserId: id };
  const times = { startsAt: createdAt, endsAt: null, timeZone: 'UTC' };
  const event = {
    id,
    host: author,
    title: 'A test',
    description: '',
    location: '',
    ...times,
    groupId: null,
    isCancelled: false,
  };
  const samples: Record<Topic, object> = {
    'post.created': { ...post, editedAt: null },
    'post.updated': { ...post, editedAt: createdAt },
    'post.deleted': { id },
    'comment.created': { id, postId, parentCommentId: null, author, content: 'A test.', createdAt },
    'reaction.added': { postId, commentId: null, type: 'Like', user: author },
    'group.created': { id, name: 'A test', description: '', createdAt },
    'event.created': event,
    'event.updated': event,
    'event.cancelled': { ...event, isCancelled: true },
    'user.registered': author,
    'friend.request.sent': friendship,
    'friend.request.accepted': friendship,
  };
  return { ...samples[topic], test: true };
}
