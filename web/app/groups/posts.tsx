import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { useList } from '../../shared/load.ts';
import { kith } from '../../shared/session.ts';
import type { Choices } from '../parts/dialog.tsx';
import { IsGroupModerator } from '../posts/comments.tsx';
import { Composer } from '../posts/composer.tsx';
import type { Post } from '../posts/post-body.tsx';
import { PostList, putFirst } from '../posts/post-list.tsx';
import type { Group } from './group-form.tsx';
import { removeItem } from './manage.tsx';
import { rankOf } from './members.tsx';

export function GroupPosts({ group: { id: groupId, myRole } }: { group: Group }): VNode {
  const isModerator = rankOf(myRole) > 0;
  const posts = useList(
    (place) => kith.page('/api/Groups/{groupId}/posts', { params: { path: { groupId } } }, place),
    [],
  );

  function moderation({ id: postId, group }: Post): Choices {
    const init = { params: { path: { groupId, postId } } };
    const PIN = '/api/Groups/{groupId}/posts/{postId}/pin';
    const togglePin = (api: Writes): Promise<unknown> =>
      (group?.isPinned ? dataOf(api.DELETE(PIN, init)) : dataOf(api.POST(PIN, init))).finally(posts.reload);
    return [
      { label: group?.isPinned ? 'Unpin' : 'Pin', onPress: togglePin },
      {
        label: 'Remove from the group',
        confirm: 'Remove this post?',
        onPress: (api) => removeItem(api, 'Post', postId).finally(posts.reload),
      },
    ];
  }

  return (
    <IsGroupModerator.Provider value={isModerator}>
      {myRole && <Composer groupId={groupId} onPosted={(post) => putFirst(posts, post)} />}
      <PostList from={posts} empty="No posts yet." more={isModerator ? moderation : undefined} />
    </IsGroupModerator.Provider>
  );
}
