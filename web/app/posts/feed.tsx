import { ArrowUp } from 'lucide';
import type { VNode } from 'preact';
import { Button } from '../../shared/button.tsx';
import { useList } from '../../shared/load.ts';
import { chosen, Screen, Tabs } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { useMe } from '../../shared/signed-in.tsx';
import { Icon } from '../parts/icon.tsx';
import { counted } from '../parts/words.tsx';
import type { ScreenProps } from '../screens.ts';
import { StoryTray } from '../stories/tray.tsx';
import { Composer } from './composer.tsx';
import { PostList, putFirst } from './post-list.tsx';
import { type Sort, useFeed } from './use-feed.ts';

const SORTS = { ranked: 'For you', recent: 'Latest' };

const empty = (
  <>
    Your feed is empty. Write something, or <a href="/search">find your friends</a>.
  </>
);

function Posts({ sort }: { sort: Sort }): VNode {
  const { posts, newCount, showNew } = useFeed(useMe().id, sort);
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
