import { dataOf, type Schemas } from 'kith/client';
import type { ComponentChildren, VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { sameOrigin } from '../../shared/display.tsx';
import { useList, useLoad } from '../../shared/load.ts';
import { Listed } from '../../shared/loaded.tsx';
import { href, navigate, Screen } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { useMe } from '../../shared/signed-in.tsx';
import { Menu } from '../parts/dialog.tsx';
import { LinkedText } from '../parts/linked-text.tsx';
import { isId, LoadedForVisitor, LoadedScreen } from '../parts/loaded-screen.tsx';
import { Person } from '../parts/person.tsx';
import { defences } from '../parts/safety.tsx';
import { Ago } from '../parts/words.tsx';
import { ReplyBox } from '../parts/writing.tsx';
import type { PublicScreenProps, ScreenProps } from '../screens.ts';
import { trustedPolicy } from '../trusted-types.ts';

type Blog = Schemas['Blog'];

/** The one place where a string becomes HTML. The server makes it from Markdown, and escapes all markup. */
const serverHtml = trustedPolicy('blog', { createHTML: (html: string) => html });

/** Notifications name a blog by its id, and the sitemap by its slug. */
const loadBlog = (name = ''): Promise<Blog> =>
  isId(name)
    ? dataOf(kith.GET('/api/Blog/{blogId}', { params: { path: { blogId: name } } }))
    : dataOf(kith.GET('/api/Blog/slug/{slug}', { params: { path: { slug: name } } }));

function Article({ blog, menu }: { blog: Blog; menu?: ComponentChildren }): VNode {
  const __html = serverHtml.createHTML(blog.contentHtml);
  return (
    <article class="card">
      {blog.coverImage?.url && <img class="cover" src={sameOrigin(blog.coverImage.url)} alt="" />}
      <Screen title={blog.title}>
        <Person of={blog.author} note={<Ago at={blog.publishedAt ?? blog.createdAt} />}>
          {menu}
        </Person>
        <div class="prose" dir="auto" dangerouslySetInnerHTML={{ __html }} />
        <p class="row">
          {blog.tags.map((tag) => (
            <a key={tag} class="badge" href={href('/blogs', { tag })} dir="auto">
              {tag}
            </a>
          ))}
        </p>
      </Screen>
    </article>
  );
}

const bringIntoView = (element: Element | null): void => element?.scrollIntoView({ block: 'center' });

function BlogComments({
  blog: { id: blogId, author: owner },
  linkedId,
}: {
  blog: Blog;
  linkedId?: string;
}): VNode {
  const me = useMe();
  const comments = useList(
    (place) =>
      kith.page(
        '/api/blog-comments/blog/{blogId}',
        { params: { path: { blogId }, query: { sortOrder: 'asc' } } },
        place,
      ),
    [blogId],
  );

  async function add(content: string, api: Writes): Promise<void> {
    const comment = await dataOf(api.POST('/api/blog-comments', { body: { blogId, content } }));
    comments.updateItems((items) => [...items, comment]);
  }

  function row({ id, author, content, createdAt }: Schemas['BlogComment']): VNode {
    const isMine = author.id === me.id;
    const remove = (api: Writes): Promise<void> =>
      dataOf(api.DELETE('/api/blog-comments/{commentId}', { params: { path: { commentId: id } } })).then(
        comments.reload,
      );
    const choices = [
      (isMine || owner.id === me.id) && { label: 'Delete', confirm: 'Delete this comment?', onPress: remove },
      ...(isMine ? [] : defences('BlogComment', id, author, comments.reload)),
    ];
    return (
      <article key={id} {...(id === linkedId && { class: 'inset named', ref: bringIntoView })}>
        <Person of={author} note={<Ago at={createdAt} />}>
          <Menu label="Comment options" choices={choices} />
        </Person>
        <LinkedText text={content} />
      </article>
    );
  }

  return (
    <section class="card">
      <h2>Comments</h2>
      <Listed from={comments} empty="No comments yet.">
        {row}
      </Listed>
      <ReplyBox draft={`blog:${blogId}`} label="Write a comment" onSend={add} />
    </section>
  );
}

export function BlogScreen({ params, query }: ScreenProps): VNode {
  const me = useMe();
  const menu = ({ id, author }: Blog): VNode | false =>
    author.id !== me.id && (
      <Menu label="Blog options" choices={defences('Blog', id, author, () => navigate('/blogs'))} />
    );
  return (
    <LoadedScreen from={useLoad(() => loadBlog(params.name), [])}>
      {(blog) => (
        <>
          <Article blog={blog} menu={menu(blog)} />
          <BlogComments blog={blog} linkedId={query.comment} />
        </>
      )}
    </LoadedScreen>
  );
}

export function PublicBlog({ params, signIn }: PublicScreenProps): VNode {
  return (
    <LoadedForVisitor from={useLoad(() => loadBlog(params.name), [])} signIn={signIn}>
      {(blog) => <Article blog={blog} />}
    </LoadedForVisitor>
  );
}
