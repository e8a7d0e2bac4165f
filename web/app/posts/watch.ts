import type { Hubs } from 'kith/client';
import { useEffect } from 'preact/hooks';
import { feed, ignore, useLive } from '../live.ts';
import type { Post } from './post-body.tsx';
import type { PostActions } from './post-menu.tsx';

const MOST_WATCHED = 100;

/** Keeps the posts on a screen current. */
export function useWatched(posts: readonly Post[], actions: PostActions): void {
  const ids = posts.slice(-MOST_WATCHED).map(({ id }) => id);

  function apply(change: Hubs['/hubs/feed']['events']['PostChanged']): void {
    if (change.isDeleted) actions.remove(({ id }) => id === change.postId);
    else actions.change(change.postId, change);
  }

  /** The answer is how the posts stand now, which makes up for whatever was missed. */
  function watch(): void {
    feed.hub.invoke('WatchPosts', ids).then((changes) => changes.forEach(apply), ignore);
  }

  useLive(feed, { PostChanged: apply }, watch);
  useEffect(watch, [ids.join()]);
}
