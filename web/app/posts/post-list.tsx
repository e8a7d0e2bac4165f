import type { ComponentChildren, VNode } from 'preact';
import type { List } from '../../shared/load.ts';
import { Listed } from '../../shared/loaded.tsx';
import type { Choices } from '../parts/dialog.tsx';
import type { Post } from './post-body.tsx';
import { PostCard } from './post-card.tsx';
import type { PostActions } from './post-menu.tsx';
import { useWatched } from './watch.ts';

interface PostListProps {
  readonly from: List<Post>;
  readonly empty: ComponentChildren;
  /** Further choices for a post's menu. */
  readonly more?: (post: Post) => Choices;
}

export function PostList({ from, empty, more }: PostListProps): VNode {
  const actions: PostActions = {
    change: from.updateItem,
    remove: (isGone) => from.updateItems((posts) => posts.filter((post) => !isGone(post))),
  };
  useWatched(from.data?.items ?? [], actions);
  return (
    <Listed from={from} empty={empty}>
      {(post) => <PostCard key={post.id} post={post} actions={actions} more={more?.(post)} />}
    </Listed>
  );
}

export const putFirst = (list: List<Post>, post: Post): void =>
  list.updateItems((posts) => [post, ...posts.filter(({ id }) => id !== post.id)]);
