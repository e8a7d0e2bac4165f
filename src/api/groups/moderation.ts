import { z } from 'zod';
import { requireRole } from '../../commands/groups/access.ts';
import {
  approveGroupPost,
  dismissGroupReport,
  setGroupPostPinned,
} from '../../commands/groups/moderation.ts';
import { findSubject } from '../../commands/moderation/moderation.ts';
import { ITEM_TYPES } from '../../domain/groups/moderation.ts';
import {
  type GroupLogRow,
  type GroupReportRow,
  listGroupLog,
  listGroupReports,
} from '../../projections/groups/moderation-queries.ts';
import { GROUP_ACTIONS } from '../../projections/groups/tables.ts';
import { presentUser, UserSummary } from '../../wire/accounts.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { id, timestamp } from '../../wire/fields.ts';
import { Media, presentAllMedia } from '../../wire/media.ts';
import { list } from '../http/lists.ts';
import { done, noContent } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const Report = z
  .object({
    id,
    targetType: z.enum(ITEM_TYPES),
    targetId: id,
    author: UserSummary.nullable(),
    text: z.string().meta({ description: 'As it was reported.' }),
    currentText: z.string(),
    media: z.array(Media),
    reason: z.string().nullable(),
    createdAt: timestamp,
  })
  .meta({ id: 'GroupReport' });

async function presentReport(context: ViewContext, row: GroupReportRow): Promise<z.output<typeof Report>> {
  const target = { targetType: row.itemType, targetId: row.itemId };
  const subject = await findSubject(context.view.db, target);
  const isOnShow = subject && !subject.isHidden && (subject.screening ?? 'Approved') === 'Approved';
  const currentText = isOnShow ? subject.text : '';
  return {
    id: row.id,
    ...target,
    author: row.author && presentUser(context, row.author),
    text: subject?.isHidden ? '' : (row.reported_text ?? currentText),
    currentText,
    media: isOnShow ? presentAllMedia(context, subject.media) : [],
    reason: row.reason,
    createdAt: row.created_at,
  };
}

const LogEntry = z
  .object({
    id,
    moderator: UserSummary.nullable(),
    action: z.enum(GROUP_ACTIONS),
    member: UserSummary.nullable().meta({ description: 'Whom it was done to, or who wrote the item.' }),
    targetType: z.enum(ITEM_TYPES).nullable(),
    targetId: id.nullable(),
    value: z.string().nullable().meta({ description: 'The new role or setting.' }),
    createdAt: timestamp,
  })
  .meta({ id: 'GroupLogEntry' });

function presentLogEntry(context: ViewContext, row: GroupLogRow): z.output<typeof LogEntry> {
  return {
    id: row.id,
    moderator: row.moderator && presentUser(context, row.moderator),
    action: row.action,
    member: row.member && presentUser(context, row.member),
    targetType: row.item_type,
    targetId: row.item_id,
    value: row.value,
    createdAt: row.created_at,
  };
}

export const groupModerationRoutes: Route[] = [
  route('POST /api/Groups/{groupId}/posts/{postId}/approve', {
    summary: 'Approve a post',
    description: 'To turn one down, delete it.',
    access: 'User',
    reply: done('The post is approved.'),
    handle: ({ command, params }) => approveGroupPost(command, params.groupId, params.postId),
  }),

  route('POST /api/Groups/{groupId}/posts/{postId}/pin', {
    summary: 'Pin a post to the top of its group',
    access: 'User',
    reply: done('The post is pinned.'),
    handle: ({ command, params }) => setGroupPostPinned(command, params.groupId, params.postId, true),
  }),

  route('DELETE /api/Groups/{groupId}/posts/{postId}/pin', {
    summary: 'Unpin a post in a group',
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => setGroupPostPinned(command, params.groupId, params.postId, false),
  }),

  route('GET /api/Groups/{groupId}/reports', {
    summary: "Open reports of a group's posts, comments and events",
    description: 'They do not say who reported. Deleting the item by its own route closes them.',
    access: 'User',
    reply: list(Report),
    async handle(call) {
      const { id } = await requireRole(call.command, call.params.groupId, 'Moderator');
      const reports = await listGroupReports(call.view, id, call.paging);
      return { ...reports, items: await Promise.all(reports.items.map((row) => presentReport(call, row))) };
    },
  }),

  route('POST /api/Groups/{groupId}/reports/{reportId}/dismiss', {
    summary: 'Dismiss a report in a group',
    description: "The site's staff still have it.",
    access: 'User',
    reply: done('The report is dismissed.'),
    handle: ({ command, params }) => dismissGroupReport(command, params.groupId, params.reportId),
  }),

  route('GET /api/Groups/{groupId}/log', {
    summary: 'Who did what in a group, for its admins',
    access: 'User',
    reply: list(LogEntry),
    async handle(call) {
      const { id } = await requireRole(call.command, call.params.groupId, 'Admin');
      return presentEach(call, presentLogEntry, listGroupLog(call.view.db, id, call.paging));
    },
  }),
];
