import * as Post from '../domain/posts.ts';
import { invalid } from '../domain/refusal.ts';
import * as Save from '../domain/saves.ts';
import { hashtagsIn, mentionsIn } from '../domain/tags.ts';
import * as PostView from '../domain/views.ts';
import { requirePost } from '../projections/content/post-queries.ts';
import { findMembers, idsOfUsernames } from '../projections/members/queries.ts';
import { type Command, idFor } from './command.ts';
import { execute } from './execute.ts';

export interface PostInput {
  readonly caption: string;
  readonly visibility: Post.Visibility;
  readonly taggedUserIds: readonly string[];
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

async function checkTagged({ view }: Command, userIds: readonly string[]): Promise<string[]> {
  const known = new Set((await findMembers(view, userIds)).map(({ id }) => id));
  const unknown = userIds.find((id) => !known.has(id));
  if (unknown) throw invalid('taggedUserIds', `There is no member ${unknown}.`);
  return [...new Set(userIds)];
}

/** Gives the new post's id. */
export async function createPost(command: Command, input: PostInput, sharedPostId?: string): Promise<string> {
  const ids = { postId: idFor(command, 'post'), authorId: command.actorId, sharedPostId };
  const content = {
    visibility: input.visibility,
    taggedIds: await checkTagged(command, input.taggedUserIds),
    ...(await readCaption(command, input.caption)),
  };
  await execute(command, Post.stream(ids.postId), (post) => Post.create(post, ids, content));
  return ids.postId;
}

/** Sharing a share shares its original. */
export async function sharePost(command: Command, postId: string, input: PostInput): Promise<string> {
  const { shared_post_id } = await requirePost(command.view, postId);
  if (shared_post_id) await requirePost(command.view, shared_post_id);
  return createPost(command, input, shared_post_id ?? postId);
}

export async function editPost(command: Command, postId: string, input: Partial<PostInput>): Promise<void> {
  const { caption, visibility, taggedUserIds } = input;
  await requirePost(command.view, postId);
  const changes = {
    ...(visibility && { visibility }),
    ...(taggedUserIds && { taggedIds: await checkTagged(command, taggedUserIds) }),
    ...(caption !== undefined && (await readCaption(command, caption))),
  };
  await execute(command, Post.stream(postId), (post) => Post.edit(post, command.actorId, changes));
}

export async function deletePost(command: Command, postId: string): Promise<void> {
  await requirePost(command.view, postId);
  await execute(command, Post.stream(postId), (post) => Post.remove(post, command.actorId));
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
