import type { Page, Place } from 'kith/client';
import { ArrowUp } from 'lucide';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../../shared/button.tsx';
import { useList } from '../../shared/load.ts';
import { chosen, Screen, Tabs } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { useMe } from '../../shared/signed-in.tsx';
import { feed, ignore, useLive } from '../live.ts';
import { Icon } from '../parts/icon.tsx';
import { counted } from '../parts/words.tsx';
import type { ScreenProps } from '../screens.ts';
import { StoryTray } from '../stories/tray.tsx';
import { Composer } from './composer.tsx';
import type { Post } from './post-body.tsx';
import { PostList, putFirst } from './post-list.tsx';

const SORTS = { ranked: 'For you', recent: 'Latest' };

const empty = (
  <>
    Your feed is empty. Write something, or <a href="/search">find your friends</a>.
  </>
);

function Posts({ sort }: { sort: keyof typeof SORTS }): VNode {
  const { id: userId } = useMe();
  const [loadedAt, setLoadedAt] = useState(new Date());
  const [newCount, setNewCount] = useState(0);

  function loadPage(place: Place | undefined): Promise<Page<Post>> {
    const query = { userId, sort, includePreviews: true, includeSuggestions: true };
    return kith.page('/api/Post/feed/home', { params: { query } }, place);
  }
  const posts = useList(loadPage, [loadedAt]);

  async function countMissed(): Promise<void> {
    const { items } = await kith.page('/api/Post/feed/home', {
      params: { query: { userId, sort: 'recent' } },
    });
    const shown = new Set(posts.data?.items.map(({ id }) => id));
    const isNew = ({ id, author, createdAt }: Post): boolean =>
      !shown.has(id) && author.id !== userId && new Date(createdAt) > loadedAt;
    setNewCount(items.filter(isNew).length);
  }

  function showNew(): void {
    setLoadedAt(new Date());
    setNewCount(0);
    scrollTo(0, 0);
  }

  useLive(
    feed,
    { NewPosts: ({ count }) => setNewCount((before) => before + count) },
    () => posts.data && countMissed().catch(ignore),
  );

  return (
    <>
      <Composer onPosted={(post) => putFirst(posts, post)} />
      <div class="new-posts" role="status">
        {newCount > 0 && (
          <Button class="primary" onPress={showNew}>
            <Icon of={ArrowUp} /> {counted(newCount, 'new post')}
          </Button>
        )}
      </div>
      <PostList from={posts} empty={empty} />
    </>
  );
}

export function Feed({ query }: ScreenProps): VNode {
  const sort = chosen(SORTS, query.sort);
  return (
    <Screen title="Home" actions={<Tabs name="sort" options={SORTS} current={sort} />}>
      <StoryTray />
      <Posts key={sort} sort={sort} />
    </Screen>
  );
}

export function Saved(): VNode {
  return (
    <Screen title="Saved">
      <PostList
        from={useList((place) => kith.page('/api/Post/saved', {}, place), [])}
        empty="Posts that you save are kept here, for you alone."
      />
    </Screen>
  );
}
