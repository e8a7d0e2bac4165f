import type { DomainEvent } from '../../domain/events.ts';
import type { Holder } from '../../domain/media.ts';
import * as Poll from '../../domain/polls/poll.ts';
import * as Controls from '../../domain/posts/controls.ts';
import * as Pin from '../../domain/posts/pin.ts';
import * as Post from '../../domain/posts/post.ts';
import * as Save from '../../domain/posts/save.ts';
import { hashtagsIn } from '../../domain/posts/tags.ts';
import * as PostView from '../../domain/posts/view.ts';
import { conflict, forbidden } from '../../domain/refusal.ts';
import type { UploadedFile } from '../../platform/media/uploads.ts';
import { canSeePost } from '../../projections/audience.ts';
import { findSave, requirePost, unviewedAmong } from '../../projections/posts/post-queries.ts';
import { posts } from '../../projections/posts/tables.ts';
import { privacyOf } from '../../projections/privacy/queries.ts';
import { type AnyCommand, type Command, idFor } from '../engine/command.ts';
import { type Content, content } from '../engine/content.ts';
import { execute, stateOf } from '../engine/execute.ts';
import { requireWriter } from '../groups/access.ts';
import { authorizeGroupDeletion } from '../groups/moderation.ts';
import { attachMedia } from '../media.ts';
import { limitComments, requireTaggable } from './controls.ts';
import { mentionedIn } from './mentions.ts';

export interface PostInput {
  readonly caption: string;
  readonly visibility?: Post.Audience;
  readonly groupId?: string;
  readonly whoCanComment?: Controls.WhoCanComment;
  readonly taggedUserIds: readonly string[];
  readonly mediaIds?: readonly string[];
  readonly poll?: Poll.NewPoll;
}

async function readCaption(
  command: Command,
  caption: string,
  before?: Post.Content,
): Promise<Pick<Post.Content, 'caption' | 'hashtags' | 'mentionedIds'>> {
  const hashtags = hashtagsIn(caption, command.services.settings.MAX_HASHTAGS);
  return {
    caption,
    hashtags,
    mentionedIds: await mentionedIn(command, caption, before && { ...before, text: before.caption }),
  };
}

/** An imported post has been on show already, and no reactor would release it. */
const isHeld = ({ services, origin }: Command): boolean =>
  services.settings.ContentModeration__Enabled && !origin.importedAt;

const holderOf = (postId: string): Holder => ({
  use: 'Post',
  itemId: postId,
  itemStream: Post.stream(postId).name,
});

/** Beside a group, `Public` is a client's default and no choice. A narrower one is kept, to be refused. */
async function audienceOf(
  { view, actorId }: Command,
  { visibility, groupId }: PostInput,
): Promise<Post.Audience> {
  if (groupId) return !visibility || visibility === 'Public' ? 'Group' : visibility;
  return visibility ?? (await privacyOf(view.db, actorId)).defaultPostVisibility;
}

interface Attachments {
  readonly files?: readonly UploadedFile[];
  readonly sharedPostId?: string;
}

/** Gives the new post's id. */
export async function createPost(
  command: Command,
  input: PostInput,
  { files = [], sharedPostId }: Attachments = {},
): Promise<string> {
  const ids = {
    postId: idFor(command, 'post'),
    authorId: command.actorId,
    sharedPostId,
    groupId: input.groupId,
  };
  const group = ids.groupId ? await requireWriter(command, ids.groupId) : undefined;
  const stream = Post.stream(ids.postId);
  const parts = [
    ...(input.poll ? Poll.create(ids, input.poll, command.now) : []),
    ...Controls.limitComments('Everyone', ids.postId, input.whoCanComment),
  ];
  const content = {
    visibility: await audienceOf(command, input),
    taggedIds: await requireTaggable(command, input.taggedUserIds),
    ...(await readCaption(command, input.caption)),
    mediaIds: await attachMedia(command, { mediaIds: input.mediaIds, files }, holderOf(ids.postId)),
  };
  const create = (post: Post.State): DomainEvent[] =>
    post ? [] : [...parts, ...Post.create(post, ids, content, isHeld(command), group?.needsApproval)];
  await execute<Post.State, DomainEvent>(command, stream, create, { isLikelyNew: true });
  return ids.postId;
}

/** Sharing a share shares its original. */
export async function sharePost(command: Command, postId: string, input: PostInput): Promise<string> {
  const { shared_post_id } = await requirePost(command.view, postId);
  if (shared_post_id) await requirePost(command.view, shared_post_id);
  return createPost(command, input, { sharedPostId: shared_post_id ?? postId });
}

export async function editPost(command: Command, postId: string, input: Partial<PostInput>): Promise<void> {
  const { caption, visibility, taggedUserIds, whoCanComment, mediaIds } = input;
  if ((await requirePost(command.view, postId)).author_id !== command.actorId)
    throw forbidden('Only its author can change a post.');
  const before = await stateOf(command.services, Post.stream(postId));
  const isRewritten = caption !== undefined || taggedUserIds || mediaIds;
  const group =
    isRewritten && before?.ids.groupId ? await requireWriter(command, before.ids.groupId) : undefined;
  const changes = {
    ...(visibility && { visibility }),
    ...(taggedUserIds && { taggedIds: await requireTaggable(command, taggedUserIds, postId) }),
    ...(caption !== undefined && (await readCaption(command, caption, before?.content))),
    ...(mediaIds && { mediaIds: await attachMedia(command, { mediaIds }, holderOf(postId)) }),
  };
  await execute(command, Post.stream(postId), (post) =>
    Post.edit(post, command.actorId, changes, isHeld(command), group?.needsApproval),
  );
  if (whoCanComment) await limitComments(command, postId, whoCanComment);
}

export async function deletePost(command: Command, postId: string): Promise<void> {
  if (await authorizeGroupDeletion(command, 'Post', postId)) return discardPost(command, postId);
  await requirePost(command.view, postId);
  await execute(command, Post.stream(postId), (post) => Post.remove(post, command.actorId));
}

export async function discardPost(command: AnyCommand, postId: string): Promise<void> {
  await execute(command, Post.stream(postId), Post.discard);
}

export async function viewPost(command: Command, postId: string): Promise<void> {
  await requirePost(command.view, postId);
  await viewPosts(command, [postId]);
}

/** Passes over those that the member cannot see, so that one deleted post does not lose the rest. */
export async function viewPosts(command: Command, postIds: readonly string[]): Promise<void> {
  const unviewed = await unviewedAmong(command.view, { ids: postIds });
  await Promise.all(
    unviewed.map(({ postId, authorId }) => {
      const ids = { postId, authorId, memberId: command.actorId };
      return execute(command, PostView.stream(ids), (viewed) => PostView.view(viewed, ids), {
        isLikelyNew: true,
      });
    }),
  );
}

export async function setPinned(command: Command, postId: string, wanted: boolean): Promise<void> {
  const ids = { postId, authorId: command.actorId };
  if ((await requirePost(command.view, postId)).author_id !== ids.authorId)
    throw forbidden('Only its author can pin a post.');
  if (wanted && (await stateOf(command.services, Post.stream(postId)))?.ids.groupId)
    throw conflict('A post in a group is on no profile. Its moderators can pin it in the group.');
  await execute(command, Pin.stream(ids.authorId), (pinnedId) =>
    (wanted ? Pin.pin : Pin.unpin)(pinnedId, ids),
  );
}

export async function setSaved(command: Command, postId: string, wanted: boolean): Promise<void> {
  const ids = { postId, memberId: command.actorId };
  const isTakingBack = !wanted && (await findSave(command.view.db, ids));
  if (!isTakingBack) await requirePost(command.view, postId);
  await execute(command, Save.stream(ids), (saved) =>
    wanted ? Save.save(saved, ids) : Save.unsave(saved, ids),
  );
}

export const postContent: Content = content({
  type: 'Post',
  table: posts,
  audience: canSeePost,
  text: ['caption', "link_preview ->> 'title'"],
  media: 'item.media_ids',
  context: `select 'Post', item.shared_post_id`,
  discard: discardPost,
});
