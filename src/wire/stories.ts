import { z } from 'zod';
import { SCREENING_STATUSES } from '../domain/moderation/moderation.ts';
import { REACTIONS, STILL_SECONDS } from '../domain/stories/response.ts';
import { PRIVACIES, STATUSES, TYPES } from '../domain/stories/story.ts';
import { SECOND } from '../platform/clock.ts';
import type { StoryRow } from '../projections/stories/queries.ts';
import { presentUser } from './accounts.ts';
import type { ViewContext } from './context.ts';
import { id, timestamp } from './fields.ts';
import { presentMedia } from './media.ts';

const forOwner = { description: 'For the owner only.' };

export const Story = z
  .object({
    storyId: id,
    userId: id,
    username: z.string(),
    fullName: z.string(),
    avatarUrl: z.url().nullable(),
    type: z.enum(TYPES),
    status: z.enum(STATUSES),
    privacy: z.enum(PRIVACIES),
    mediaUrl: z.url().nullable(),
    thumbnailUrl: z.url().nullable(),
    altText: z.string().nullable(),
    durationSeconds: z.number(),
    caption: z.string(),
    content: z.string().nullable(),
    backgroundColor: z.string().nullable(),
    createdAt: timestamp,
    expiresAt: timestamp,
    archivedAt: timestamp.nullable(),
    isExpired: z.boolean(),
    timeUntilExpiration: z.string().meta({ description: 'As hours:minutes:seconds.' }),
    viewCount: z.int(),
    reactionCount: z.int(),
    replyCount: z.int(),
    hasViewed: z.boolean(),
    userReaction: z.enum(REACTIONS).nullable(),
    allowedUserIds: z.array(id).optional().meta(forOwner),
    moderationStatus: z.enum(SCREENING_STATUSES).optional().meta(forOwner),
    isHidden: z.boolean().optional().meta(forOwner),
  })
  .meta({ id: 'Story' });

function timeSpan(milliseconds: number): string {
  const seconds = Math.floor(Math.max(milliseconds, 0) / SECOND);
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  return parts.map((part) => String(Math.floor(part)).padStart(2, '0')).join(':');
}

function statusOf({ archived_at, media }: StoryRow, isExpired: boolean): (typeof STATUSES)[number] {
  if (archived_at || isExpired) return 'Archived';
  return !media || media.status === 'Ready' ? 'Active' : media.status;
}

export function presentStory(context: ViewContext, story: StoryRow): z.output<typeof Story> {
  const { viewerId, now } = context.view;
  const author = presentUser(context, story.author);
  const media = story.media && presentMedia(context, story.media);
  const timeLeft = Date.parse(story.expires_at) - now.getTime();
  const forOwner = {
    allowedUserIds: story.allowed_ids,
    moderationStatus: story.screening,
    isHidden: story.hidden,
  };
  return {
    storyId: story.id,
    userId: author.id,
    username: author.username,
    fullName: author.fullName,
    avatarUrl: author.profilePicture,
    type: story.type,
    status: statusOf(story, timeLeft <= 0),
    privacy: story.privacy,
    mediaUrl: media?.url ?? null,
    thumbnailUrl: media?.thumbnailUrl ?? null,
    altText: media?.altText ?? null,
    durationSeconds: media?.durationSeconds ?? STILL_SECONDS,
    caption: story.caption,
    content: story.content || null,
    backgroundColor: story.background_color,
    createdAt: story.created_at,
    expiresAt: story.expires_at,
    archivedAt: story.archived_at,
    isExpired: timeLeft <= 0,
    timeUntilExpiration: timeSpan(timeLeft),
    viewCount: story.view_count,
    reactionCount: story.reaction_count,
    replyCount: story.reply_count,
    hasViewed: story.own_response?.viewed ?? false,
    userReaction: story.own_response?.reaction ?? null,
    ...(author.id === viewerId && forOwner),
  };
}
