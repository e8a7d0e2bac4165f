import { z } from 'zod';
import { PRIVACIES } from '../domain/groups/group.ts';
import { NOTIFICATION_LEVELS, ROLES, STATUSES } from '../domain/groups/membership.ts';
import type { GroupRow } from '../projections/groups/queries.ts';
import type { ViewContext } from './context.ts';
import { id, timestamp } from './fields.ts';
import { coverFields, presentCover } from './media.ts';

export const GroupSummary = z
  .object({ id, name: z.string(), privacy: z.enum(PRIVACIES) })
  .meta({ id: 'GroupSummary' });

export const PostGroup = GroupSummary.extend({
  isPinned: z.boolean().meta({ description: 'The post is pinned to the top of the group.' }),
  awaitsApproval: z
    .boolean()
    .meta({ description: 'Only its author and the moderators see the post so far.' }),
}).meta({ id: 'PostGroup' });

export const Group = GroupSummary.extend({
  description: z.string(),
  rules: z.string(),
  postsNeedApproval: z.boolean(),
  ...coverFields,
  membersCount: z.int(),
  myStatus: z.enum(STATUSES),
  myRole: z.enum(ROLES).nullable(),
  myNotifications: z.enum(NOTIFICATION_LEVELS).nullable(),
  canRead: z.boolean().meta({ description: 'The caller may see its posts, events and members.' }),
  isHidden: z.boolean().meta({ description: "By the site's staff. Only they and its owner still find it." }),
  createdAt: timestamp,
}).meta({ id: 'Group' });

export function presentGroup(context: ViewContext, group: GroupRow): z.output<typeof Group> {
  return {
    id: group.id,
    name: group.name,
    privacy: group.privacy,
    description: group.description,
    rules: group.rules,
    postsNeedApproval: group.posts_need_approval,
    ...presentCover(context, group.cover),
    membersCount: group.members_count,
    myStatus: group.status,
    myRole: group.role,
    myNotifications: group.notifications,
    canRead: group.can_read,
    isHidden: group.hidden,
    createdAt: group.created_at,
  };
}
