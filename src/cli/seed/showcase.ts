import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { updateProfile } from '../../commands/accounts/profile.ts';
import { createBlog } from '../../commands/blogs/blogs.ts';
import { readConversation } from '../../commands/chat/conversations.ts';
import { createGroup } from '../../commands/chat/groups.ts';
import { sendMessage } from '../../commands/chat/messages.ts';
import { sendFriendRequest } from '../../commands/friendships/relationships.ts';
import { changePicture } from '../../commands/media.ts';
import { markAllRead } from '../../commands/notifications.ts';
import { vote } from '../../commands/polls.ts';
import { addComment } from '../../commands/posts/comments.ts';
import { createPost, type PostInput } from '../../commands/posts/posts.ts';
import { react } from '../../commands/posts/reactions.ts';
import { createStory } from '../../commands/stories.ts';
import { DAY, HOUR, MINUTE } from '../../platform/clock.ts';
import type { UploadedFile } from '../../platform/media/uploads.ts';
import type { Community } from './community.ts';
import { seedGroups } from './groups.ts';
import { inventProfile } from './people.ts';
import { asUpload, drawFace, drawLandscape } from './pictures.ts';
import { BLOGS, CHATS, POSTS, type SamplePost, STORIES } from './samples.ts';

/** Whom a newcomer signs in as. The samples are by this member's friends, so that they are in their feed. */
export const HOST = 1;
/** A site processes one image at a time, so this bounds how long seeding takes. */
const MEMBERS_WITH_PICTURES = 60;
const MEMBERS_WITH_COVERS = 3;
const BETWEEN_POSTS = 25 * MINUTE;

/** The samples are the newest posts, and take up this much of the week. */
export const SAMPLES_SPAN = (POSTS.length + 1) * BETWEEN_POSTS;

interface Showcase extends Community {
  /** One of the host's friends. It starts again when they run out. */
  friend(index: number): number;
  upload(drawing: string): Promise<UploadedFile[]>;
}

async function fillProfile({ as, pick, upload }: Showcase, member: number, index: number): Promise<void> {
  await updateProfile(as(member, 20 * DAY), inventProfile(pick));
  await changePicture(as(member), 'Avatar', await upload(drawFace(pick)));
  if (index < MEMBERS_WITH_COVERS)
    await changePicture(as(member), 'Wallpaper', await upload(drawLandscape(pick, 960, 320)));
}

async function writePost(showcase: Showcase, sample: SamplePost, index: number): Promise<void> {
  const { as, pick, friend, upload } = showcase;
  const { caption, pictures = 0, poll: options, comments } = sample;
  const age = (index + 1) * BETWEEN_POSTS;
  const files = await Promise.all(Array.from({ length: pictures }, () => upload(drawLandscape(pick))));
  const post: PostInput = {
    caption,
    visibility: 'Public',
    taggedUserIds: [],
    poll: options && { options, isMultiple: false },
  };
  const postId = await createPost(as(friend(index), age), post, { files: files.flat() });

  for (const [turn, content] of comments.entries()) {
    await addComment(as(friend(index + 5 + turn), age / (turn + 2)), { postId, content });
  }
  const readers = Array.from({ length: POSTS.length + 2 - index }, (_, turn) => friend(index + 1 + turn));
  await Promise.all(
    [...new Set(readers)].map(async (reader) => {
      await react(
        as(reader, age / 2),
        { kind: 'Post', id: postId },
        pick(['Like', 'Like', 'Love', 'Wow'] as const),
      );
      if (options) await vote(as(reader, age / 2), postId, [pick([0, 0, 1, 2])]);
    }),
  );
}

async function tellStory(
  { as, pick, friend, upload }: Showcase,
  { text, colour }: (typeof STORIES)[number],
  index: number,
): Promise<void> {
  const words = colour
    ? { caption: '', content: text, backgroundColor: colour }
    : { caption: text, content: '' };
  const files = colour ? [] : await upload(drawLandscape(pick, 540, 860));
  await createStory(
    as(friend(index + 2), (index + 1) * HOUR),
    { privacy: 'Friends', allowedUserIds: [], ...words },
    files,
  );
}

async function converse(
  { as, idOf, friend }: Showcase,
  { name, lines }: (typeof CHATS)[number],
  index: number,
): Promise<void> {
  const began = (index + 1) * 3 * HOUR;
  const others = name ? [...new Set([0, 1, 2].map(friend))] : [friend(index)];
  const conversationId = name && (await createGroup(as(HOST, began), name, others.map(idOf)));
  const speakers = [...others, HOST];
  for (const [turn, content] of lines.entries()) {
    const speaker = speakers[turn % speakers.length] ?? HOST;
    const to = conversationId
      ? { conversationId }
      : { recipientId: idOf(speaker === HOST ? friend(index) : HOST) };
    const age = began - (turn + 1) * 4 * MINUTE;
    const { message } = await sendMessage(as(speaker, age), { ...to, content });
    await readConversation(as(speaker, age), message.conversationId, undefined);
  }
}

/** Makes an invented community worth looking at. It writes `posts` of the sample posts. */
export async function seedShowcase(community: Community, posts: number): Promise<void> {
  const { as, idOf, friends, step } = community;
  const circle = friends.get(HOST) ?? [];
  const strangers = [...friends.keys()].filter((member) => member !== HOST && !circle.includes(member));
  const folder = await mkdtemp(join(tmpdir(), 'kith-seed-'));
  const showcase: Showcase = {
    ...community,
    friend: (index) => circle[index % circle.length] ?? HOST,
    upload: (drawing) => asUpload(drawing, folder),
  };

  try {
    const withPictures = [HOST, ...circle, ...strangers].slice(0, MEMBERS_WITH_PICTURES);
    await step('Profiles', withPictures, (member, index) => fillProfile(showcase, member, index));
    await step('Photos, polls', POSTS.slice(0, posts), (post, index) => writePost(showcase, post, index));
    await step('Stories', STORIES, (story, index) => tellStory(showcase, story, index));
    await step('Blogs', BLOGS, async (blog, index) => {
      const cover = await showcase.upload(drawLandscape(community.pick, 960, 320));
      await createBlog(
        as(showcase.friend(index), (index + 1) * DAY),
        { ...blog, status: 'Published' },
        cover,
      );
    });
    await seedGroups(showcase, [HOST, ...circle]);
    await step('Old news', [HOST], async (member) => {
      await community.untilNotified();
      await markAllRead(as(member), { includeExpired: true });
    });
    await step('Chats', CHATS, (chat, index) => converse(showcase, chat, index));
    await step('Requests', strangers.slice(0, 2), (member) =>
      sendFriendRequest(as(member, HOUR), idOf(HOST), 'We met at the repair café.'),
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
