import type { Schemas } from 'kith/client';
import type { VNode } from 'preact';
import { sameOrigin, Written } from '../../shared/display.tsx';
import { type List, useList } from '../../shared/load.ts';
import { Listed } from '../../shared/loaded.tsx';
import { Screen } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { LoadedForVisitor } from '../parts/loaded-screen.tsx';
import { Person } from '../parts/person.tsx';
import { Ago } from '../parts/words.tsx';
import type { PublicScreenProps, ScreenProps } from '../screens.ts';

export function BlogCards({ from, empty }: { from: List<Schemas['BlogSummary']>; empty: string }): VNode {
  return (
    <Listed from={from} empty={empty}>
      {({ id, slug, title, summary, author, coverImage, publishedAt, createdAt }) => (
        <article key={id} class="card">
          {coverImage?.url && <img class="cover" src={sameOrigin(coverImage.url)} alt="" />}
          <h2 dir="auto">
            <a class="name" href={`/blogs/${encodeURIComponent(slug)}`}>
              {title}
            </a>
          </h2>
          {summary && <Written>{summary}</Written>}
          <Person of={author} note={<Ago at={publishedAt ?? createdAt} />} />
        </article>
      )}
    </Listed>
  );
}

const useBlogs = (tag: string | undefined): List<Schemas['BlogSummary']> =>
  useList((place) => kith.page('/api/Blog', { params: { query: { tag } } }, place), [tag]);

function BlogIndex({ tag, from }: { tag: string | undefined; from: List<Schemas['BlogSummary']> }): VNode {
  return (
    <Screen title={tag ? `Blogs on ${tag}` : 'Blogs'}>
      <BlogCards from={from} empty="Nothing has been published yet." />
    </Screen>
  );
}

export function Blogs({ query: { tag } }: ScreenProps): VNode {
  return <BlogIndex tag={tag} from={useBlogs(tag)} />;
}

export function PublicBlogs({ query: { tag }, signIn }: PublicScreenProps): VNode {
  const blogs = useBlogs(tag);
  return (
    <LoadedForVisitor from={blogs} signIn={signIn}>
      {() => <BlogIndex tag={tag} from={blogs} />}
    </LoadedForVisitor>
  );
}
