import { dataOf } from 'kith/client';
import { Bookmark, MessageCircle, Repeat2 } from 'lucide';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { useList } from '../../shared/load.ts';
import { Listed } from '../../shared/loaded.tsx';
import { notify } from '../../shared/notices.tsx';
import { kith } from '../../shared/session.ts';
import { type Choices, closeDialog, openDialog } from '../parts/dialog.tsx';
import { Icon } from '../parts/icon.tsx';
import { Name, Person } from '../parts/person.tsx';
import { EMOJI, ReactionButtons, topEmoji } from '../parts/reactions.tsx';
import { counted } from '../parts/words.tsx';
import { WritingArea } from '../parts/writing.tsx';
import { Comments } from './comments.tsx';
import { AudienceField } from './composer.tsx';
import { type Post, PostBody, VISIBILITIES } from './post-body.tsx';
import { type PostActions, PostMenu } from './post-menu.tsx';
import { useViewed } from './views.ts';

function Reactors({ id }: { id: string }): VNode {
  const reactions = useList(
    (place) => kith.page('/api/Post/{id}/reactions', { params: { path: { id } } }, place),
    [],
  );
  return (
    <Listed from={reactions} empty="Nobody that you can see.">
      {({ user, type }) => (
        <Person key={user.id} of={user}>
          <span role="img" aria-label={type}>
            {EMOJI[type]}
          </span>
        </Person>
      )}
    </Listed>
  );
}

function ShareForm({ postId }: { postId: string }): VNode {
  async function share({ text, choice }: Values, api: Writes): Promise<void> {
    const body = { caption: text('caption'), visibility: choice('visibility', VISIBILITIES) };
    await dataOf(api.POST('/api/Post/{postId}/share', { params: { path: { postId } }, body }));
    closeDialog();
    notify('Shared.');
  }

  return (
    <Form draft={`share:${postId}`} submit="Share" resets onSubmit={share}>
      <WritingArea name="caption" label="Say something about it" />
      <AudienceField />
    </Form>
  );
}

interface PostCardProps {
  readonly post: Post;
  readonly actions: PostActions;
  readonly showsComments?: boolean;
  /** For its menu. */
  readonly more?: Choices;
}

export function PostCard({ post, actions, showsComments = false, more }: PostCardProps): VNode {
  const [isOpen, setOpen] = useState(showsComments);
  const { id, reactions, commentsCount, sharesCount, isSaved, topComments = [] } = post;
  const change = (changed: Partial<Post>): void => actions.change(id, changed);

  async function toggleSaved(api: Writes): Promise<void> {
    const init = { params: { path: { postId: id } } };
    await (isSaved
      ? dataOf(api.DELETE('/api/Post/{postId}/save', init))
      : dataOf(api.POST('/api/Post/{postId}/save', init)));
    change({ isSaved: !isSaved });
  }

  const totals = [
    commentsCount && counted(commentsCount, 'comment'),
    sharesCount && counted(sharesCount, 'share'),
  ];
  return (
    <article class="card post" ref={useViewed(id)} aria-label={`Post by ${post.author.fullName}`}>
      <PostBody
        post={post}
        menu={<PostMenu post={post} actions={actions} more={more} />}
        onVoted={(poll) => change({ poll })}
      />
      <p class="row muted totals">
        {reactions.total > 0 && (
          <Button
            class="quiet"
            aria-label={counted(reactions.total, 'reaction')}
            onPress={() => openDialog('Reactions', <Reactors id={id} />)}
          >
            {topEmoji(reactions)} {reactions.total.toLocaleString()}
          </Button>
        )}
        <span>{totals.filter(Boolean).join(' · ')}</span>
      </p>
      <div class="actions">
        <ReactionButtons kind="Post" item={post} onChange={change} />
        <Button class="quiet" aria-expanded={isOpen} onPress={() => setOpen(!isOpen)}>
          <Icon of={MessageCircle} /> <span class="label">Comment</span>
        </Button>
        {(!post.group || post.group.privacy === 'Public') && (
          <Button class="quiet" onPress={() => openDialog('Share this post', <ShareForm postId={id} />)}>
            <Icon of={Repeat2} /> <span class="label">Share</span>
          </Button>
        )}
        {(post.canSave || isSaved) && (
          <Button class="quiet" aria-pressed={isSaved} onPress={toggleSaved}>
            <Icon of={Bookmark} /> <span class="label">Save</span>
          </Button>
        )}
      </div>
      {isOpen ? (
        <Comments post={post} />
      ) : (
        topComments.map((comment) => (
          <p key={comment.id} class="one-line preview">
            {comment.author && <Name of={comment.author} />} <bdi>{comment.content}</bdi>
          </p>
        ))
      )}
    </article>
  );
}
