import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import { useList, useLoad } from '../shared/load.ts';
import { Listed, Loaded, Paged } from '../shared/loaded.tsx';
import { chosen, href, navigate, Screen, Tabs } from '../shared/router.tsx';
import { kith } from '../shared/session.ts';
import { BlogCards } from './blogs/blogs.tsx';
import { Person } from './parts/person.tsx';
import { SearchBox } from './parts/search-box.tsx';
import { counted } from './parts/words.tsx';
import { Suggestions } from './people/suggestions.tsx';
import { PostList } from './posts/post-list.tsx';
import type { ScreenProps } from './screens.ts';

const NOTHING = 'Nothing was found.';

function HashtagRows({ tags }: { tags: readonly Schemas['Hashtag'][] }): VNode {
  return (
    <>
      {tags.map(({ tag, postsCount }) => (
        <a key={tag} class="row name" href={`/hashtags/${encodeURIComponent(tag)}`}>
          <bdi class="grow">#{tag}</bdi>
          <span class="muted">{counted(postsCount, 'post')}</span>
        </a>
      ))}
    </>
  );
}

function FoundPeople({ q }: { q: string }): VNode {
  const people = useList((place) => kith.page('/api/Search/users', { params: { query: { q } } }, place), [q]);
  return (
    <Listed from={people} empty={NOTHING} class="card">
      {(person) => (
        <Person
          key={person.id}
          of={person}
          note={`@${person.username}${person.isFriend ? ' · Friend' : ''}`}
        />
      )}
    </Listed>
  );
}

function FoundPosts({ q }: { q: string }): VNode {
  const posts = useList((place) => kith.page('/api/Search/posts', { params: { query: { q } } }, place), [q]);
  return <PostList from={posts} empty={NOTHING} />;
}

function FoundHashtags({ q }: { q: string }): VNode {
  const tags = useList(
    (place) => kith.page('/api/Search/hashtags', { params: { query: { q } } }, place),
    [q],
  );
  return (
    <Paged from={tags} empty={NOTHING}>
      {(items) => (
        <div class="card">
          <HashtagRows tags={items} />
        </div>
      )}
    </Paged>
  );
}

function FoundBlogs({ q }: { q: string }): VNode {
  const blogs = useList((place) => kith.page('/api/Search/blogs', { params: { query: { q } } }, place), [q]);
  return <BlogCards from={blogs} empty={NOTHING} />;
}

/** Trends and people to meet. */
export function Discover(): VNode {
  const query = { period: 'week', limit: 5 } as const;
  const trending = useLoad(() => dataOf(kith.GET('/api/Hashtags/trending', { params: { query } })), []);
  return (
    <>
      <section class="card">
        <h2>Trending this week</h2>
        <Loaded from={trending}>
          {(tags) => (tags.length > 0 ? <HashtagRows tags={tags} /> : <p class="muted">Nothing yet.</p>)}
        </Loaded>
      </section>
      <section class="card">
        <h2>People you may know</h2>
        <Suggestions limit={4} />
      </section>
    </>
  );
}

const KINDS = { people: 'People', posts: 'Posts', hashtags: 'Hashtags', blogs: 'Blogs' };
const RESULTS = { people: FoundPeople, posts: FoundPosts, hashtags: FoundHashtags, blogs: FoundBlogs };

export function Search({ query: { q = '', kind: given } }: ScreenProps): VNode {
  const kind = chosen(KINDS, given ?? (q.startsWith('#') ? 'hashtags' : undefined));
  const Results = RESULTS[kind];
  return (
    <Screen title="Search">
      <SearchBox
        hint="People, posts, hashtags"
        text={q}
        onSearch={(text) => navigate(href('/search', { q: text, kind: given }))}
      />
      {q && <Tabs name="kind" options={KINDS} current={kind} />}
      {q ? <Results q={q} /> : <Discover />}
    </Screen>
  );
}

export function Hashtag({ params: { tag = '' } }: ScreenProps): VNode {
  const posts = useList(
    (place) => kith.page('/api/Hashtags/{tag}/posts', { params: { path: { tag } } }, place),
    [],
  );
  return (
    <Screen title={`#${tag}`}>
      <PostList from={posts} empty="No post has this hashtag." />
    </Screen>
  );
}
