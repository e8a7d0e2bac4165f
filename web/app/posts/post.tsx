import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import { type Loading, useLoad } from '../../shared/load.ts';
import { navigate, Screen } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { LoadedForVisitor, LoadedScreen } from '../parts/loaded-screen.tsx';
import type { PublicScreenProps, ScreenProps } from '../screens.ts';
import { CommentRow } from './comments.tsx';
import { type Post, PostBody } from './post-body.tsx';
import { PostCard } from './post-card.tsx';
import type { PostActions } from './post-menu.tsx';
import { useWatched } from './watch.ts';

const usePost = (postId = ''): Loading<Post> =>
  useLoad(() => dataOf(kith.GET('/api/Post/{postId}', { params: { path: { postId } } })), []);

/** The comment that a notification names may be on any page, or a reply, so it is shown by itself. */
function NamedComment({ post, commentId }: { post: Post; commentId: string }): VNode | null {
  const {
    data: comment,
    error,
    update,
    reload,
  } = useLoad(
    () => dataOf(kith.GET('/api/Comment/{commentId}', { params: { path: { commentId } } })),
    [commentId],
  );
  if (!comment || error) return null;
  return (
    <section class="card named">
      <h2 class="muted">Linked comment</h2>
      <CommentRow
        post={post}
        comment={comment}
        onChange={(change) => update((shown) => ({ ...shown, ...change }))}
        onGone={reload}
      />
    </section>
  );
}

export function PostScreen({ params, query }: ScreenProps): VNode {
  const loading = usePost(params.postId);
  const actions: PostActions = {
    change: (_id, change) => loading.update((post) => ({ ...post, ...change })),
    remove: () => navigate('/', { replace: true }),
  };
  useWatched(loading.data ? [loading.data] : [], actions);
  return (
    <LoadedScreen from={loading}>
      {(post) => (
        <Screen title="Post">
          {query.comment && post.commentsCount > 1 && <NamedComment post={post} commentId={query.comment} />}
          <PostCard post={post} actions={actions} showsComments />
        </Screen>
      )}
    </LoadedScreen>
  );
}

export function PublicPost({ params, signIn }: PublicScreenProps): VNode {
  return (
    <LoadedForVisitor from={usePost(params.postId)} signIn={signIn}>
      {(post) => (
        <Screen title={`A post by ${post.author.fullName}`}>
          <article class="card">
            <PostBody post={post} />
          </article>
          <p class="muted">
            <a href="/sign-in">Sign in</a> or <a href="/sign-up">join</a> to react and to read its comments.
          </p>
        </Screen>
      )}
    </LoadedForVisitor>
  );
}
