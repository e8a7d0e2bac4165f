import type { Page, Place } from 'kith/client';
import { useLayoutEffect, useState } from 'preact/hooks';
import { type List, useList } from '../../shared/load.ts';
import { kith } from '../../shared/session.ts';
import { feed, ignore, useLive } from '../live.ts';
import type { Post } from './post-body.tsx';

const PATH = '/api/Post/feed/home';

export type Sort = 'ranked' | 'recent';

export interface HomeFeed {
  readonly posts: List<Post>;
  /** How many have come since it was loaded. They wait to be asked for, so that nothing moves under the reader. */
  readonly newCount: number;
  showNew(): void;
}

interface Visit {
  readonly userId: string;
  readonly sort: Sort;
  readonly loadedAt: Date;
  page?: Page<Post>;
  scrollY: number;
}

/** Loading the feed again would sink what was seen, so the browser's Back button gets it as it was left. */
let lastVisit: Visit | undefined;

function beginVisit(userId: string, sort: Sort): Visit {
  history.replaceState('feed', '');
  lastVisit = { userId, sort, loadedAt: new Date(), scrollY: 0 };
  return lastVisit;
}

function resumedVisit(userId: string, sort: Sort): Visit | undefined {
  const isBack = history.state === 'feed' && lastVisit?.userId === userId && lastVisit.sort === sort;
  return isBack ? lastVisit : undefined;
}

export function useFeed(userId: string, sort: Sort): HomeFeed {
  const [visit, setVisit] = useState(() => resumedVisit(userId, sort) ?? beginVisit(userId, sort));
  const [newCount, setNewCount] = useState(0);

  async function loadPage(place: Place | undefined): Promise<Page<Post>> {
    if (!place && visit.page) {
      countMissed(visit.page);
      return visit.page;
    }
    const query = { userId, sort, includePreviews: true, includeSuggestions: true };
    return kith.page(PATH, { params: { query } }, place);
  }
  const posts = useList(loadPage, [visit]);
  visit.page = posts.data ?? visit.page;

  function countMissed({ items: shown }: Page<Post>): void {
    const isNew = ({ id, author, createdAt }: Post): boolean =>
      author.id !== userId && new Date(createdAt) > visit.loadedAt && !shown.some((post) => post.id === id);
    kith
      .page(PATH, { params: { query: { userId, sort: 'recent' } } })
      .then(({ items }) => setNewCount(items.filter(isNew).length), ignore);
  }

  useLive(
    feed,
    { NewPosts: ({ count }) => setNewCount((before) => before + count) },
    () => posts.data && countMissed(posts.data),
  );

  const isShown = posts.data !== undefined;
  useLayoutEffect(() => {
    if (!isShown) return undefined;
    const note = (): void => {
      visit.scrollY = scrollY;
    };
    scrollTo(0, visit.scrollY);
    // Before the router hears the click, and scrolls to the top.
    addEventListener('click', note, true);
    return () => removeEventListener('click', note, true);
  }, [isShown]);

  function showNew(): void {
    setVisit(beginVisit(userId, sort));
    setNewCount(0);
  }

  return { posts, newCount, showNew };
}
