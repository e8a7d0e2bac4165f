import { dataOf, type Schemas } from 'kith/client';
import { createContext, type VNode } from 'preact';
import { useContext, useState } from 'preact/hooks';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import type { Values } from '../../shared/form.tsx';
import { useList } from '../../shared/load.ts';
import { Listed } from '../../shared/loaded.tsx';
import { kith } from '../../shared/session.ts';
import { useMe } from '../../shared/signed-in.tsx';
import { feed, useLive } from '../live.ts';
import { Attachments, upload } from '../parts/attachments.tsx';
import { Menu } from '../parts/dialog.tsx';
import { edit } from '../parts/edit.tsx';
import { LinkedText } from '../parts/linked-text.tsx';
import { Gallery } from '../parts/media.tsx';
import { Avatar, Name, type Someone } from '../parts/person.tsx';
import { ReactionButtons, topEmoji } from '../parts/reactions.tsx';
import { defences } from '../parts/safety.tsx';
import { Ago, counted } from '../parts/words.tsx';
import { ReplyBox } from '../parts/writing.tsx';
import type { Post } from './post-body.tsx';

type Comment = Schemas['Comment'];

/** Whether the member moderates the group whose posts are shown. */
export const IsGroupModerator = createContext(false);

interface CommentProps {
  readonly post: Post;
  readonly comment: Comment;
  readonly onChange: (change: Partial<Comment>) => void;
  readonly onGone: () => unknown;
}

function CommentMenu({
  post,
  comment: { id, content },
  author,
  onChange,
  onGone,
}: CommentProps & { author: Someone }): VNode {
  const me = useMe();
  const isMine = author.id === me.id;
  const isModerator = useContext(IsGroupModerator);
  const params = { path: { commentId: id } };
  const save = (text: string, api: Writes): Promise<void> =>
    dataOf(api.PUT('/api/Comment/{commentId}', { params, body: { content: text } })).then(onChange);
  const remove = (api: Writes): Promise<unknown> =>
    dataOf(api.DELETE('/api/Comment/{commentId}', { params })).then(onGone);

  const choices = [
    isMine && edit(content, save),
    (isMine || post.author.id === me.id || isModerator) && {
      label: 'Delete',
      confirm: 'Delete this comment?',
      onPress: remove,
    },
    ...(isMine ? [] : defences('Comment', id, author, onGone)),
  ];
  return <Menu label="Comment options" choices={choices} />;
}

export function CommentRow(props: CommentProps): VNode {
  const { post, comment, onChange } = props;
  const { id, author, content, mentions, media, reactions, repliesCount, parentCommentId } = comment;
  const [showsReplies, setShowsReplies] = useState(false);
  if (!author) {
    return (
      <article class="comment">
        <div class="grow">
          <p class="bubble muted">This comment was deleted.</p>
          <Comments post={{ ...post, canComment: false }} parentId={id} />
        </div>
      </article>
    );
  }
  return (
    <article class="comment" aria-label={`Comment by ${author.fullName}`}>
      <Avatar of={author} size="small" />
      <div class="grow">
        <div class="bubble">
          <Name of={author} />{' '}
          <small>
            <Ago at={comment.createdAt} />{' '}
            {reactions.total > 0 && `· ${topEmoji(reactions)} ${reactions.total}`}
          </small>
          <LinkedText text={content} mentions={mentions} />
          <Gallery media={media} />
        </div>
        <div class="row small">
          <ReactionButtons kind="Comment" item={comment} onChange={onChange} />
          {!parentCommentId && (
            <Button class="quiet" aria-expanded={showsReplies} onPress={() => setShowsReplies(!showsReplies)}>
              {repliesCount > 0 ? counted(repliesCount, 'reply', 'replies') : 'Reply'}
            </Button>
          )}
          <CommentMenu {...props} author={author} />
        </div>
        {showsReplies && <Comments post={post} parentId={id} />}
      </div>
    </article>
  );
}

/** A post's comments or, with `parentId`, the replies to one. */
export function Comments({ post, parentId }: { post: Post; parentId?: string }): VNode {
  const postId = post.id;
  const query = { sortOrder: 'asc' } as const;
  const list = useList(
    (place) =>
      parentId
        ? kith.page(
            '/api/Comment/{commentId}/replies',
            { params: { path: { commentId: parentId }, query } },
            place,
          )
        : kith.page('/api/Comment/post/{postId}', { params: { path: { postId }, query } }, place),
    [],
  );
  const append = (added: Comment): void =>
    list.updateItems((items) => (items.some(({ id }) => id === added.id) ? items : [...items, added]));

  function noteAdded(added: Comment): void {
    const parent = list.data?.items.find(({ id }) => id === added.parentCommentId);
    if (parent) list.updateItem(parent.id, { repliesCount: parent.repliesCount + 1 });
    else if (added.postId !== postId || added.parentCommentId !== (parentId ?? null)) return;
    else if (list.data) append(added);
    else void list.reload();
  }
  useLive(feed, { CommentAdded: noteAdded }, list.reload);

  async function add(content: string, api: Writes, values: Values): Promise<void> {
    const body = { postId, parentCommentId: parentId, content, mediaIds: await upload(values, api) };
    append(await dataOf(api.POST('/api/Comment', { body })));
  }

  const row = (comment: Comment): VNode => (
    <CommentRow
      key={comment.id}
      post={post}
      comment={comment}
      onChange={(change) => list.updateItem(comment.id, change)}
      onGone={list.reload}
    />
  );
  return (
    <div class="comments">
      <Listed from={list} empty={parentId ? 'No replies yet.' : 'No comments yet.'}>
        {row}
      </Listed>
      {post.canComment ? (
        <ReplyBox
          draft={`comment:${parentId ?? postId}`}
          label={parentId ? 'Write a reply' : 'Write a comment'}
          onSend={add}
        >
          <Attachments isSingle />
        </ReplyBox>
      ) : (
        !parentId && <p class="muted">You cannot comment on this post.</p>
      )}
    </div>
  );
}
