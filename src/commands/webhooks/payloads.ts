import * as Moderation from '../../domain/moderation.ts';
import * as Post from '../../domain/posts.ts';
import * as Reaction from '../../domain/reactions.ts';
import { notFound } from '../../domain/refusal.ts';
import type { PostHistory, PostTopic } from '../../domain/webhooks/post-news.ts';
import type { Topic } from '../../domain/webhooks/webhook.ts';
import { decode, withoutPersonalFields } from '../../eventstore/codec.ts';
import type { View } from '../../projections/audience.ts';
import { requireComment } from '../../projections/content/comment-queries.ts';
import { loadPost, requirePost } from '../../projections/content/post-queries.ts';
import { cardOfRow, type MemberCard, requireMember } from '../../projections/members/queries.ts';
import type { AnyCommand, Services } from '../command.ts';
import { stateOf } from '../execute.ts';

/** What happened, in ids. Its words are looked up when it is sent. */
export type Happening =
  | { topic: PostTopic; postId: string }
  | { topic: 'comment.created'; commentId: string }
  | { topic: 'reaction.added'; ids: Reaction.Ids; reaction: Reaction.Reaction }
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

/** What anyone at all may see of it now. Throws "not found" if that is nothing. */
export async function publicDataOf(
  { services, view: own }: AnyCommand,
  happening: Happening,
): Promise<object> {
  const view = { ...own, viewerId: null };
  switch (happening.topic) {
    case 'post.created':
    case 'post.updated':
      return publicPost(view, happening.postId);
    case 'post.deleted':
      return { id: happening.postId };
    case 'comment.created':
      return publicComment(view, happening.commentId);
    case 'reaction.added': {
      const { postId, commentId = null, memberId } = happening.ids;
      await (commentId ? requireComment(view, commentId) : requirePost(view, postId));
      const standing = await stateOf(services, Reaction.stream(happening.ids));
      if (standing !== happening.reaction) throw notFound('Reaction');
      return { postId, commentId, type: standing, user: await publicUser(view, memberId) };
    }
    case 'user.registered':
      return publicUser(view, happening.memberId);
    case 'friend.request.sent':
    case 'friend.request.accepted': {
      const { friendshipId, fromId: fromUserId, toId: toUserId } = happening;
      await Promise.all([requireMember(view, fromUserId), requireMember(view, toUserId)]);
      return { friendshipId, fromUserId, toUserId };
    }
  }
}

const NOBODY = '00000000-0000-0000-0000-000000000000';

/** Has the shape of the real thing, and is about nobody. */
export function sampleDataOf(topic: Topic, createdAt: string): object {
  const [id, postId] = [NOBODY, NOBODY];
  const author = { id, username: 'test', fullName: 'Test' };
  const post = { id, author, caption: 'A test.', hashtags: [], mediaIds: [], sharedPostId: null, createdAt };
  const friendship = { friendshipId: 0, fromUserId: id, toUserId: id };
  const samples: Record<Topic, object> = {
    'post.created': { ...post, editedAt: null },
    'post.updated': { ...post, editedAt: createdAt },
    'post.deleted': { id },
    'comment.created': { id, postId, parentCommentId: null, author, content: 'A test.', createdAt },
    'reaction.added': { postId, commentId: null, type: 'Like', user: author },
    'user.registered': author,
    'friend.request.sent': friendship,
    'friend.request.accepted': friendship,
  };
  return { ...samples[topic], test: true };
}
