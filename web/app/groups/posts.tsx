import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Written } from '../../shared/display.tsx';
import { useList } from '../../shared/load.ts';
import { Listed } from '../../shared/loaded.tsx';
import { kith } from '../../shared/session.ts';
import type { Choices } from '../parts/dialog.tsx';
import { Gallery } from '../parts/media.tsx';
import { Person } from '../parts/person.tsx';
import { Composer } from '../posts/composer.tsx';
import type { Post } from '../posts/post-body.tsx';
import { PostList, putFirst } from '../posts/post-list.tsx';
import type { Group } from './group-form.tsx';
import { rankOf } from './members.tsx';

function remove(api: Writes, type: Schemas['GroupReport']['targetType'], id: string): Promise<unknown> {
  if (type === 'Post') return dataOf(api.DELETE('/api/Post/{postId}', { params: { path: { postId: id } } }));
  if (type === 'Comment')
    return dataOf(api.DELETE('/api/Comment/{commentId}', { params: { path: { commentId: id } } }));
  return dataOf(api.DELETE('/api/Events/{eventId}', { params: { path: { eventId: id } } }));
}

export function GroupPosts({
  group: { id: groupId, myRole },
  status,
}: {
  group: Group;
  status: 'Approved' | 'Pending';
}): VNode {
  const posts = useList(
    (place) =>
      kith.page('/api/Groups/{groupId}/posts', { params: { path: { groupId }, query: { status } } }, place),
    [status],
  );

  function moderation({ id: postId, group }: Post): Choices {
    const init = { params: { path: { groupId, postId } } };
    const PIN = '/api/Groups/{groupId}/posts/{postId}/pin';
    const approve = (api: Writes): Promise<void> =>
      dataOf(api.POST('/api/Groups/{groupId}/posts/{postId}/approve', init)).then(posts.reload);
    const togglePin = (api: Writes): Promise<void> =>
      (group?.isPinned ? dataOf(api.DELETE(PIN, init)) : dataOf(api.POST(PIN, init))).then(posts.reload);
    return [
      group?.awaitsApproval
        ? { label: 'Approve', onPress: approve }
        : { label: group?.isPinned ? 'Unpin' : 'Pin', onPress: togglePin },
      {
        label: 'Remove from the group',
        confirm: 'Remove this post?',
        onPress: (api) => remove(api, 'Post', postId).then(posts.reload),
      },
    ];
  }

  return (
    <>
      {myRole && status === 'Approved' && (
        <Composer groupId={groupId} onPosted={(post) => putFirst(posts, post)} />
      )}
      <PostList
        from={posts}
        empty={status === 'Pending' ? 'No posts await approval.' : 'No posts yet.'}
        more={rankOf(myRole) > 0 ? moderation : undefined}
      />
    </>
  );
}

export function GroupReports({ groupId }: { groupId: string }): VNode {
  const reports = useList(
    (place) => kith.page('/api/Groups/{groupId}/reports', { params: { path: { groupId } } }, place),
    [],
  );

  function row({
    id: reportId,
    targetType,
    targetId,
    author,
    text,
    media,
    reason,
  }: Schemas['GroupReport']): VNode {
    const dismiss = (api: Writes): Promise<void> =>
      dataOf(
        api.POST('/api/Groups/{groupId}/reports/{reportId}/dismiss', {
          params: { path: { groupId, reportId } },
        }),
      ).then(reports.reload);
    return (
      <article key={reportId} class="stack inset">
        {author && <Person of={author} note={targetType} />}
        <Written>{text}</Written>
        <Gallery media={media} />
        {reason && (
          <p class="note" dir="auto">
            {reason}
          </p>
        )}
        <p class="row">
          <Button
            class="danger"
            confirm="Remove it?"
            onPress={(api) => remove(api, targetType, targetId).then(reports.reload)}
          >
            Remove
          </Button>
          <Button onPress={dismiss}>Dismiss</Button>
        </p>
      </article>
    );
  }

  return (
    <section class="card">
      <h2>Reported</h2>
      <Listed from={reports} empty="Nothing.">
        {(items) => items.map(row)}
      </Listed>
    </section>
  );
}
