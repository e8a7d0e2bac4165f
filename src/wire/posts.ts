import { z } from 'zod';
import { SCREENING_STATUSES } from '../domain/moderation/moderation.ts';
import { WHO_CAN_COMMENT } from '../domain/posts/controls.ts';
import { firstLinkIn } from '../domain/posts/link-preview.ts';
import { AUDIENCES, VISIBILITIES } from '../domain/posts/post.ts';
import type { FullPost, PostRow } from '../projections/posts/post-queries.ts';
import { presentUser, presentUsers, UserSummary } from './accounts.ts';
import type { ViewContext } from './context.ts';
import { decidesAudience } from './field-names.ts';
import { choice, id, timestamp } from './fields.ts';
import { PostGroup } from './groups.ts';
import { type AddressOptions, Media, mediaUrl, presentAllMedia } from './media.ts';
import { Poll } from './polls.ts';
import { presentCounts, ReactionCounts, UserReaction } from './reactions.ts';

export const visibility = decidesAudience(choice(VISIBILITIES, { private: 'OnlyMe' }));

const LinkPreview = z
  .object({
    url: z.string(),
    title: z.string(),
    description: z.string().nullable(),
    imageUrl: z.url().nullable(),
  })
  .meta({ id: 'LinkPreview' });

function presentLinkPreview(
  context: ViewContext,
  { linkPreview, caption }: PostRow,
  options: AddressOptions,
): z.output<typeof LinkPreview> | null {
  if (!linkPreview?.title || linkPreview.url !== firstLinkIn(caption)) return null;
  const { url, title, description = null, imageId } = linkPreview;
  return {
    url,
    title,
    description,
    imageUrl: imageId ? mediaUrl(context, imageId, 'display', options) : null,
  };
}

const PlainPost = z
  .object({
    id,
    caption: z.string(),
    author: UserSummary,
    visibility: z.enum(AUDIENCES),
    groupId: id.nullable(),
    group: PostGroup.nullable(),
    media: z.array(Media),
    poll: Poll.nullable(),
    linkPreview: LinkPreview.nullable(),
    isPinned: z.boolean(),
    hashtags: z.array(z.string()),
    mentions: z.array(UserSummary),
    taggedUsers: z.array(UserSummary),
    reactions: ReactionCounts,
    commentsCount: z.int(),
    sharesCount: z.int(),
    userReaction: UserReaction,
    isSaved: z.boolean(),
    canSave: z.boolean().meta({ description: "Whether it would be listed among the caller's saved posts." }),
    whoCanComment: z.enum(WHO_CAN_COMMENT),
    canComment: z.boolean(),
    isSubscribed: z.boolean().meta({ description: 'Whether the caller is told of its comments.' }),
    createdAt: timestamp,
    editedAt: timestamp.nullable(),
    moderationStatus: z.enum(SCREENING_STATUSES).optional().meta({ description: 'For the author only.' }),
    isHidden: z.boolean().optional().meta({ description: 'By a moderator. For the author only.' }),
  })
  .meta({ id: 'PlainPost' });

export const Post = PlainPost.extend({ sharedPost: PlainPost.nullable() }).meta({ id: 'Post' });

function presentPlain(context: ViewContext, post: PostRow): z.output<typeof PlainPost> {
  const isOwn = post.author.id === context.view.viewerId;
  const addresses = {
    isPublic: post.visibility === 'Public' && post.screening === 'Approved' && !post.sharedPostId,
  };
  return {
    id: post.id,
    caption: post.caption,
    author: presentUser(context, post.author),
    visibility: post.visibility,
    groupId: post.group?.id ?? null,
    group: post.group,
    media: presentAllMedia(context, post.media, addresses),
    poll: post.poll,
    linkPreview: presentLinkPreview(context, post, addresses),
    isPinned: post.isPinned,
    hashtags: post.hashtags,
    mentions: presentUsers(context, post.mentions),
    taggedUsers: presentUsers(context, post.tagged),
    reactions: presentCounts(post),
    commentsCount: post.commentsCount,
    sharesCount: post.sharesCount,
    userReaction: post.userReaction,
    isSaved: post.isSaved,
    canSave: post.canSave,
    whoCanComment: post.whoCanComment,
    canComment: post.canComment,
    isSubscribed: post.isSubscribed,
    createdAt: post.createdAt,
    editedAt: post.editedAt,
    moderationStatus: isOwn ? post.screening : undefined,
    isHidden: isOwn ? post.hidden : undefined,
  };
}

export function presentPost(context: ViewContext, post: FullPost): z.output<typeof Post> {
  return Object.assign(presentPlain(context, post), {
    sharedPost: post.shared ? presentPlain(context, post.shared) : null,
  });
}
