import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Select, TextArea } from '../../shared/fields.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { notify } from '../../shared/notices.tsx';
import { useMe } from '../../shared/signed-in.tsx';
import { type Choices, closeDialog, Menu, openDialog } from '../parts/dialog.tsx';
import { defences } from '../parts/safety.tsx';
import { type Post, VISIBILITIES } from './post-body.tsx';

const COMMENTERS = { Everyone: 'Everyone who sees it', Friends: 'Friends', Nobody: 'Nobody' };

/** How a card tells the list that holds its post. */
export interface PostActions {
  change(postId: string, change: Partial<Post>): void;
  remove(isGone: (post: Post) => boolean): void;
}

interface PostMenuProps {
  readonly post: Post;
  readonly actions: PostActions;
}

function EditForm({ post, actions }: PostMenuProps): VNode {
  async function save({ text, choice }: Values, api: Writes): Promise<void> {
    const body = {
      caption: text('caption'),
      visibility: choice('visibility', VISIBILITIES),
      whoCanComment: choice('whoCanComment', COMMENTERS),
    };
    actions.change(
      post.id,
      await dataOf(api.PUT('/api/Post/{postId}', { params: { path: { postId: post.id } }, body })),
    );
    closeDialog();
  }

  return (
    <Form submit="Save" onSubmit={save}>
      <TextArea label="Text" name="caption" defaultValue={post.caption} />
      {post.visibility !== 'Group' && (
        <Select label="Who sees it" name="visibility" options={VISIBILITIES} defaultValue={post.visibility} />
      )}
      <Select
        label="Who can comment"
        name="whoCanComment"
        options={COMMENTERS}
        defaultValue={post.whoCanComment}
      />
    </Form>
  );
}

export function PostMenu({ post, actions, more = [] }: PostMenuProps & { more?: Choices }): VNode {
  const me = useMe();
  const { id, author, isPinned, isSubscribed } = post;
  const params = { path: { postId: id } };
  const removeThis = (): void => actions.remove((each) => each.id === id);
  const removeTheirs = (): void => actions.remove((each) => each.author.id === author.id);

  const toggle =
    (name: 'pin' | 'subscription', isOn: boolean, change: Partial<Post>) => async (api: Writes) => {
      const path = `/api/Post/{postId}/${name}` as const;
      await (isOn ? dataOf(api.DELETE(path, { params })) : dataOf(api.POST(path, { params })));
      actions.change(id, change);
    };
  const remove = (api: Writes): Promise<void> =>
    dataOf(api.DELETE('/api/Post/{postId}', { params })).then(removeThis);
  const hide = (api: Writes): Promise<void> =>
    dataOf(api.POST('/api/Post/{postId}/hide', { params })).then(removeThis);

  async function untag(api: Writes): Promise<void> {
    await dataOf(
      api.DELETE('/api/Post/{postId}/tags/{userId}', { params: { path: { postId: id, userId: me.id } } }),
    );
    actions.change(id, { taggedUsers: post.taggedUsers.filter((member) => member.id !== me.id) });
    notify('Your tag is gone.');
  }

  const own: Choices = [
    {
      label: 'Edit',
      onPress: () => openDialog('Edit your post', <EditForm post={post} actions={actions} />),
    },
    !post.group && {
      label: isPinned ? 'Unpin' : 'Pin to your profile',
      onPress: toggle('pin', isPinned, { isPinned: !isPinned }),
    },
    { label: 'Delete', confirm: 'Delete this post?', onPress: remove },
  ];
  const others: Choices = [
    post.taggedUsers.some((member) => member.id === me.id) && { label: 'Remove my tag', onPress: untag },
    { label: 'Hide from my feed', onPress: hide },
    ...defences('Post', id, author, removeTheirs),
  ];
  const follow = {
    label: isSubscribed ? 'Turn off notifications' : 'Notify me of comments',
    onPress: toggle('subscription', isSubscribed, { isSubscribed: !isSubscribed }),
  };
  return <Menu label="Post options" choices={[...more, follow, ...(author.id === me.id ? own : others)]} />;
}
