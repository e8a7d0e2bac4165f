import type { Schemas } from 'kith/client';
import type { ComponentChildren, VNode } from 'preact';
import { Badge, sameOrigin } from '../../shared/display.tsx';
import { LinkedText } from '../parts/linked-text.tsx';
import { Gallery } from '../parts/media.tsx';
import { Name, Person } from '../parts/person.tsx';
import { Ago } from '../parts/words.tsx';
import { Poll } from './poll.tsx';

/** In the feed it has a few more fields, which are optional. */
export type Post = Schemas['FeedPost'];

export const VISIBILITIES = { Public: 'Public', Friends: 'Friends', OnlyMe: 'Only me' };

function Byline({ post }: Pick<PostBodyProps, 'post'>): VNode {
  const { id, group, visibility, createdAt, editedAt, isPinned, moderationStatus, isHidden } = post;
  return (
    <>
      <a href={`/posts/${id}`}>
        <Ago at={createdAt} />
      </a>
      {' · '}
      {group ? (
        <a href={`/groups/${group.id}`}>
          <bdi>{group.name}</bdi>
        </a>
      ) : (
        visibility !== 'Group' && VISIBILITIES[visibility]
      )}
      {editedAt && ' · edited'} {(isPinned || group?.isPinned) && <Badge>Pinned</Badge>}
      {post.isSuggested && <Badge>Suggested</Badge>}
      {(moderationStatus === 'Pending' || group?.awaitsApproval) && (
        <Badge tone="warn">Awaiting review</Badge>
      )}
      {(isHidden || moderationStatus === 'Rejected') && <Badge tone="bad">Only you can see this</Badge>}
    </>
  );
}

function LinkPreview({ of: { url, title, description, imageUrl } }: { of: Schemas['LinkPreview'] }): VNode {
  return (
    <a class="item inset" href={url} target="_blank" rel="nofollow ugc noopener">
      {imageUrl && <img src={sameOrigin(imageUrl)} alt="" />}
      <div class="grow">
        <p class="name" dir="auto">
          {title}
        </p>
        <p class="muted one-line" dir="auto">
          {new URL(url).host} {description && `· ${description}`}
        </p>
      </div>
    </a>
  );
}

interface PostBodyProps {
  readonly post: Schemas['PlainPost'] & Partial<Post>;
  readonly menu?: ComponentChildren;
  /** Without it, a poll is only shown. */
  readonly onVoted?: (poll: Schemas['Poll']) => void;
}

/** What a post says, as a visitor sees it too. */
export function PostBody({ post, menu, onVoted }: PostBodyProps): VNode {
  const { author, caption, hashtags, mentions, taggedUsers, media, poll, linkPreview, sharedPost } = post;
  return (
    <>
      <Person of={author} note={<Byline post={post} />}>
        {menu}
      </Person>
      {caption && <LinkedText text={caption} hashtags={hashtags} mentions={mentions} />}
      {taggedUsers.length > 0 && (
        <p class="row muted">
          With{' '}
          {taggedUsers.map((member) => (
            <Name key={member.id} of={member} />
          ))}
        </p>
      )}
      <Gallery media={media} />
      {poll && <Poll postId={post.id} poll={poll} onVoted={onVoted} />}
      {linkPreview && media.length === 0 && <LinkPreview of={linkPreview} />}
      {sharedPost && (
        <blockquote class="stack inset">
          <PostBody post={sharedPost} />
        </blockquote>
      )}
    </>
  );
}
