import { isVisual } from '../domain/media.ts';
import { invalid } from '../domain/refusal.ts';
import * as Response from '../domain/stories/response.ts';
import * as Story from '../domain/stories/story.ts';
import type { UploadedFile } from '../platform/media/uploads.ts';
import { canSeeStory } from '../projections/audience.ts';
import { requireStory, type StoryRow } from '../projections/stories/queries.ts';
import { stories } from '../projections/stories/tables.ts';
import { requireAllMembers } from './accounts/members.ts';
import { type AnyCommand, type Command, idFor } from './engine/command.ts';
import { type Content, content } from './engine/content.ts';
import { execute } from './engine/execute.ts';
import { attachMedia, kindsOfUploads } from './media.ts';

export interface StoryInput
  extends Pick<Story.NewStory, 'privacy' | 'caption' | 'content' | 'backgroundColor'> {
  readonly type?: Story.NewStory['type'];
  readonly allowedUserIds: readonly string[];
  readonly mediaIds?: readonly string[];
}

/** Gives the new story's id. A file's own bytes say whether it is an image or a video. */
export async function createStory(
  command: Command,
  input: StoryInput,
  files: readonly UploadedFile[],
): Promise<string> {
  const { privacy, caption, content, backgroundColor, mediaIds = [] } = input;
  const storyId = idFor(command, 'story');
  const stream = Story.stream(storyId);
  const holder = { use: 'Story', itemId: storyId, itemStream: stream.name } as const;
  const kinds = [...(await kindsOfUploads(command, mediaIds, holder)), ...files.map(({ kind }) => kind)];
  if (kinds.length > 1) throw invalid('mediaIds', 'A story has one file.');
  const type = kinds.find(isVisual) ?? 'text';
  if (type === 'text' && input.type && input.type !== 'text')
    throw invalid('media', `A story of type ${input.type} needs a file.`);

  const draft = {
    storyId,
    authorId: command.actorId,
    type,
    privacy,
    caption,
    content,
    backgroundColor,
    allowedIds: await requireAllMembers(command, 'allowedUserIds', input.allowedUserIds),
    held: command.services.settings.ContentModeration__Enabled,
  } as const;
  Story.requireComplete(draft);
  const [mediaId] = await attachMedia(command, { mediaIds, files }, holder);
  await execute(command, stream, (story) => Story.create(story, { ...draft, mediaId }, command.now));
  return storyId;
}

export async function archiveStory(command: Command, storyId: string): Promise<void> {
  await requireStory(command.view, storyId);
  await execute(command, Story.stream(storyId), (story) => Story.archive(story, command.actorId));
}

export async function deleteStory(command: Command, storyId: string): Promise<void> {
  await requireStory(command.view, storyId);
  await execute(command, Story.stream(storyId), (story) => Story.remove(story, command.actorId));
}

async function discardStory(command: AnyCommand, storyId: string): Promise<void> {
  await execute(command, Story.stream(storyId), Story.discard);
}

async function respond(
  command: Command,
  storyId: string,
  decide: (state: Response.State, ids: Response.Ids, story: StoryRow) => Response.Event[],
): Promise<void> {
  const story = await requireStory(command.view, storyId);
  const ids = { storyId, authorId: story.author_id, memberId: command.actorId };
  await execute(command, Response.stream(ids), (state) => decide(state, ids, story));
}

export function viewStory(command: Command, storyId: string, seconds: number): Promise<void> {
  return respond(command, storyId, (state, ids, { media }) =>
    Response.view(state, ids, seconds, media?.durationSeconds ?? Response.STILL_SECONDS),
  );
}

export function reactToStory(command: Command, storyId: string, reaction: Response.Reaction): Promise<void> {
  return respond(command, storyId, (state, ids) => Response.react(state, ids, reaction));
}

/** Counts a reply. The reply itself is a direct message. */
export function countStoryReply(command: Command, storyId: string): Promise<void> {
  return respond(command, storyId, (_state, ids) => Response.reply(ids));
}

export const storyContent: Content = content({
  type: 'Story',
  table: stories,
  audience: canSeeStory,
  text: ['content', 'caption'],
  media: 'array[item.media_id]',
  discard: discardStory,
});
