import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Written } from '../../shared/display.tsx';
import { useList } from '../../shared/load.ts';
import { Listed } from '../../shared/loaded.tsx';
import { kith } from '../../shared/session.ts';
import { useNewsOf } from '../live.ts';
import { Gallery } from '../parts/media.tsx';
import { Person } from '../parts/person.tsx';
import { type Post, PostBody } from '../posts/post-body.tsx';

type Report = Schemas['GroupReport'];

export function removeItem(api: Writes, type: Report['targetType'], id: string): Promise<unknown> {
  if (type === 'Post') return dataOf(api.DELETE('/api/Post/{postId}', { params: { path: { postId: id } } }));
  if (type === 'Comment')
    return dataOf(api.DELETE('/api/Comment/{commentId}', { params: { path: { commentId: id } } }));
  return dataOf(api.DELETE('/api/Events/{eventId}', { params: { path: { eventId: id } } }));
}

export function PendingPosts({ groupId }: { groupId: string }): VNode {
  const query = { status: 'Pending' } as const;
  const posts = useList(
    (place) => kith.page('/api/Groups/{groupId}/posts', { params: { path: { groupId }, query } }, place),
    [],
  );
  useNewsOf(groupId, posts.reload);

  function row(post: Post): VNode {
    const params = { path: { groupId, postId: post.id } };
    const approve = (api: Writes): Promise<unknown> =>
      dataOf(api.POST('/api/Groups/{groupId}/posts/{postId}/approve', { params })).finally(posts.reload);
    const remove = (api: Writes): Promise<unknown> => removeItem(api, 'Post', post.id).finally(posts.reload);
    return (
      <article key={post.id} class="stack inset">
        <PostBody post={post} />
        <p class="row">
          <Button class="primary" onPress={approve}>
            Approve
          </Button>
          <Button class="danger" confirm="Remove this post?" onPress={remove}>
            Remove
          </Button>
        </p>
      </article>
    );
  }

  return (
    <section class="card">
      <h2>Posts to approve</h2>
      <Listed from={posts} empty="None.">
        {row}
      </Listed>
    </section>
  );
}

export function GroupReports({ groupId }: { groupId: string }): VNode {
  const reports = useList(
    (place) => kith.page('/api/Groups/{groupId}/reports', { params: { path: { groupId } } }, place),
    [],
  );
  useNewsOf(groupId, reports.reload);

  function row({ id, targetType, targetId, author, text, media, reason }: Report): VNode {
    const params = { path: { groupId, reportId: id } };
    const dismiss = (api: Writes): Promise<unknown> =>
      dataOf(api.POST('/api/Groups/{groupId}/reports/{reportId}/dismiss', { params })).finally(
        reports.reload,
      );
    const remove = (api: Writes): Promise<unknown> =>
      removeItem(api, targetType, targetId).finally(reports.reload);
    return (
      <article key={id} class="stack inset">
        {author && <Person of={author} note={targetType} />}
        <Written>{text}</Written>
        <Gallery media={media} />
        {reason && (
          <p class="note">
            Reported as: <bdi>{reason}</bdi>
          </p>
        )}
        <p class="row">
          <Button onPress={dismiss}>Dismiss</Button>
          <Button class="danger" confirm="Remove it?" onPress={remove}>
            Remove
          </Button>
        </p>
      </article>
    );
  }

  return (
    <section class="card">
      <h2>Reported</h2>
      <Listed from={reports} empty="Nothing.">
        {row}
      </Listed>
    </section>
  );
}
