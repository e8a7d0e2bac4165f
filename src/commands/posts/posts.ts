import type { DomainEvent } from '../../domain/events.ts';
import * as Poll from '../../domain/polls/poll.ts';
import * as Post from '../../domain/posts/post.ts';
import * as Save from '../../domain/posts/save.ts';
import { hashtagsIn, mentionsIn } from '../../domain/posts/tags.ts';
import * as PostView from '../../domain/posts/view.ts';
import type { UploadedFile } from '../../platform/media/uploads.ts';
import { idsOfUsernames } from '../../projections/accounts/queries.ts';
import { canSeePost } from '../../projections/audience.ts';
import { requirePost } from '../../projections/posts/post-queries.ts';
import { posts } from '../../projections/posts/tables.ts';
import { requireAllMembers } from '../accounts/members.ts';
import { type AnyCommand, type Command, idFor } from '../engine/command.ts';
import { type Content, content } from '../engine/content.ts';
import { execute } from '../engine/execute.ts';
import { storeMedia } from '../media.ts';

export interface PostInput {
  readonly caption: string;
  readonly visibility: Post.Visibility;
  readonly taggedUserIds: readonly string[];
  readonly poll?: Poll.NewPoll;
}

export function mentionedIn({ view, services }: Command, text: string): Promise<string[]> {
  return idsOfUsernames(view, mentionsIn(text, services.settings.MAX_MENTIONS));
}

async function readCaption(
  command: Command,
  caption: string,
): Promise<Pick<Post.Content, 'caption' | 'hashtags' | 'mentionedIds'>> {
  const hashtags = hashtagsIn(caption, command.services.settings.MAX_HASHTAGS);
  return { caption, hashtags, mentionedIds: await mentionedIn(command, caption) };
}

const isHeld = ({ services }: Command): boolean => services.settings.ContentModeration__Enabled;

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
  const ids = { postId: idFor(command, 'post'), authorId: command.actorId, sharedPostId };
  const stream = Post.stream(ids.postId);
  const parts = input.poll ? Poll.create(ids, input.poll, command.now) : [];
  const content = {
    visibility: input.visibility,
    taggedIds: await requireAllMembers(command, 'taggedUserIds', input.taggedUserIds),
    ...(await readCaption(command, input.caption)),
    mediaIds: await storeMedia(command, files, { use: 'Post', itemId: ids.postId, itemStream: stream.name }),
  };
  const create = (post: Post.State): DomainEvent[] =>
    post ? [] : [...parts, ...Post.create(post, ids, content, isHeld(command))];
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
  const { caption, visibility, taggedUserIds } = input;
  await requirePost(command.view, postId);
  const changes = {
    ...(visibility && { visibility }),
    ...(taggedUserIds && { taggedIds: await requireAllMembers(command, 'taggedUserIds', taggedUserIds) }),
    ...(caption !== undefined && (await readCaption(command, caption))),
  };
  await execute(command, Post.stream(postId), (post) =>
    Post.edit(post, command.actorId, changes, isHeld(command)),
  );
}

export async function deletePost(command: Command, postId: string): Promise<void> {
  await requirePost(command.view, postId);
  await execute(command, Post.stream(postId), (post) => Post.remove(post, command.actorId));
}

export async function discardPost(command: AnyCommand, postId: string): Promise<void> {
  await execute(command, Post.stream(postId), Post.discard);
}

export async function viewPost(command: Command, postId: string): Promise<void> {
  const { author_id } = await requirePost(command.view, postId);
  const ids = { postId, authorId: author_id, memberId: command.actorId };
  await execute(command, PostView.stream(ids), (viewed) => PostView.view(viewed, ids));
}

export async function setSaved(command: Command, postId: string, wanted: boolean): Promise<void> {
  await requirePost(command.view, postId);
  const ids = { postId, memberId: command.actorId };
  await execute(command, Save.stream(ids), (saved) =>
    wanted ? Save.save(saved, ids) : Save.unsave(saved, ids),
  );
}

export const postContent: Content = content({
  type: 'Post',
  table: posts,
  audience: canSeePost,
  text: ['caption'],
  media: 'item.media_ids',
  discard: discardPost,
});
