import { z } from 'zod';
import { SCREENING_STATUSES } from '../../domain/moderation.ts';
import { VISIBILITIES } from '../../domain/posts.ts';
import type { FullPost, PostRow } from '../../projections/content/post-queries.ts';
import { id, timestamp } from './fields.ts';
import { Media, presentAllMedia } from './media.ts';
import { presentUser, presentUsers, UserSummary } from './members.ts';
import { presentCounts, ReactionCounts, UserReaction } from './reactions.ts';
import type { Stage } from './stage.ts';

const PlainPost = z
  .object({
    id,
    caption: z.string(),
    author: UserSummary,
    visibility: z.enum(VISIBILITIES),
    media: z.array(Media),
    hashtags: z.array(z.string()),
    mentions: z.array(UserSummary),
    taggedUsers: z.array(UserSummary),
    reactions: ReactionCounts,
    commentsCount: z.int(),
    sharesCount: z.int(),
    userReaction: UserReaction,
    isSaved: z.boolean(),
    createdAt: timestamp,
    editedAt: timestamp.nullable(),
    moderationStatus: z.enum(SCREENING_STATUSES).optional().meta({ description: 'For the author only.' }),
    isHidden: z.boolean().optional().meta({ description: 'By a moderator. For the author only.' }),
  })
  .meta({ id: 'PlainPost' });

export const Post = PlainPost.extend({ sharedPost: PlainPost.nullable() }).meta({ id: 'Post' });

function presentPlain(stage: Stage, post: PostRow): z.output<typeof PlainPost> {
  const isOwn = post.author.id === stage.view.viewerId;
  return {
    id: post.id,
    caption: post.caption,
    author: presentUser(stage, post.author),
    visibility: post.visibility,
    media: presentAllMedia(stage, post.media),
    hashtags: post.hashtags,
    mentions: presentUsers(stage, post.mentions),
    taggedUsers: presentUsers(stage, post.tagged),
    reactions: presentCounts(post),
    commentsCount: post.commentsCount,
    sharesCount: post.sharesCount,
    userReaction: post.userReaction,
    isSaved: post.isSaved,
    createdAt: post.createdAt,
    editedAt: post.editedAt,
    moderationStatus: isOwn ? post.screening : undefined,
    isHidden: isOwn ? post.hidden : undefined,
  };
}

export function presentPost(stage: Stage, post: FullPost): z.output<typeof Post> {
  return Object.assign(presentPlain(stage, post), {
    sharedPost: post.shared ? presentPlain(stage, post.shared) : null,
  });
}
