import type * as Moderation from '../moderation/moderation.ts';
import type * as Post from '../posts/post.ts';
import type { Topic } from './webhook.ts';

export type PostTopic = Extract<Topic, `post.${string}`>;

export type PostHistory = readonly ((Post.Event | Exclude<Moderation.Event, { type: 'WaveDecided' }>) & {
  readonly id: string;
  readonly revision: number;
})[];

/**
 * What each event of a post and of its screening, in log order, meant for the public; by the event's id.
 * For them a post is created when a public version is first cleared, and one never seen is never deleted.
 */
export function newsIn(history: PostHistory): Map<string, PostTopic> {
  const news = new Map<string, PostTopic>();
  let heldRevision: number | undefined;
  const publish = (eventId: string): void => {
    news.set(eventId, news.size === 0 ? 'post.created' : 'post.updated');
    heldRevision = undefined;
  };

  for (const { id, type, data, revision } of history) {
    if (type === 'PostCreated' || type === 'PostEdited') {
      const isPublic = data.visibility === 'Public';
      heldRevision = isPublic ? revision : undefined;
      if (isPublic && !data.held) publish(id);
    } else if (type === 'ItemScreened') {
      if (data.approved && data.revision === heldRevision) publish(id);
    } else if (type === 'PostDeleted') {
      heldRevision = undefined;
      if (news.size > 0) news.set(id, 'post.deleted');
    }
  }
  return news;
}

/** Whether some posts, such as a share and its original, were ever all public at once. Their events come in log order. */
export function werePublicTogether(postIds: readonly string[], history: PostHistory): boolean {
  const postOf = ({ data }: PostHistory[number]): string => ('postId' in data ? data.postId : data.targetId);
  const news = new Map(postIds.flatMap((id) => [...newsIn(history.filter((event) => postOf(event) === id))]));
  const publicIds = new Set<string>();
  return history.some((event) => {
    if (event.type === 'PostEdited' || event.type === 'PostDeleted') publicIds.delete(postOf(event));
    if (event.type !== 'PostDeleted' && news.has(event.id)) publicIds.add(postOf(event));
    return publicIds.size === postIds.length;
  });
}
