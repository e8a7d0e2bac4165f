import { z } from 'zod';
import { findSubject, report, ruleOnCase, setSuspended } from '../../commands/moderation/moderation.ts';
import { ACTIONS, SCREENING_STATUSES, SEVERITIES, TARGET_TYPES } from '../../domain/moderation/moderation.ts';
import { setApart } from '../../operations/admission.ts';
import {
  CASE_STATUSES,
  type CaseKind,
  type CaseRow,
  type LogRow,
  listCases,
  listModerationLog,
  requireCase,
} from '../../projections/moderation/queries.ts';
import { presentUser, UserSummary } from '../../wire/accounts.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { choice, filledText, guid, id, text, timestamp } from '../../wire/fields.ts';
import { Media, presentAllMedia, STAFF } from '../../wire/media.ts';
import { list } from '../http/lists.ts';
import { created, done, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const targetType = choice(TARGET_TYPES, { user: 'Member' });
const note = text(2000).optional();
const target = { targetType: z.enum(TARGET_TYPES), targetId: id };

const Case = z
  .object({
    id,
    ...target,
    owner: UserSummary.nullable(),
    content: z
      .object({
        text: z.string(),
        media: z.array(Media),
        isHidden: z.boolean(),
        moderationStatus: z.enum(SCREENING_STATUSES).optional(),
      })
      .nullable()
      .meta({ description: 'As it is now. Null once it has been deleted.' }),
    reporter: UserSummary.nullable(),
    reason: z.string().nullable(),
    severity: z.enum(SEVERITIES),
    score: z.number().nullable(),
    reasons: z.array(z.string()),
    status: z.enum(CASE_STATUSES),
    action: z.enum(ACTIONS).nullable(),
    createdAt: timestamp,
    closedAt: timestamp.nullable(),
  })
  .meta({ id: 'ModerationCase' });

async function presentCase(context: ViewContext, row: CaseRow): Promise<z.output<typeof Case>> {
  const pointer = { targetType: row.target_type, targetId: row.target_id };
  const subject = await findSubject(context.view.db, pointer);
  const content = subject && {
    text: subject.text,
    media: presentAllMedia(context, subject.media, { holder: STAFF }),
    isHidden: subject.isHidden,
    moderationStatus: subject.screening,
  };
  return {
    id: row.id,
    ...pointer,
    owner: row.owner && presentUser(context, row.owner),
    content: content ?? null,
    reporter: row.reporter && presentUser(context, row.reporter),
    reason: row.reason,
    severity: SEVERITIES[row.severity] ?? 'none',
    score: row.score,
    reasons: row.reasons,
    status: row.status,
    action: row.action,
    createdAt: row.created_at,
    closedAt: row.closed_at,
  };
}

const LogEntry = z
  .object({
    id,
    moderatorId: id,
    moderator: UserSummary.nullable(),
    action: z.enum(ACTIONS),
    ...target,
    caseId: id.nullable(),
    note: z.string().nullable(),
    createdAt: timestamp,
  })
  .meta({ id: 'ModerationLogEntry' });

function presentLogEntry(context: ViewContext, row: LogRow): z.output<typeof LogEntry> {
  return {
    id: row.id,
    moderatorId: row.moderator_id,
    moderator: row.moderator && presentUser(context, row.moderator),
    action: row.action,
    targetType: row.target_type,
    targetId: row.target_id,
    caseId: row.case_id,
    note: row.note,
    createdAt: row.created_at,
  };
}

function queueRoutes(kind: CaseKind, summary: string): Route[] {
  return [
    route(`GET /api/Moderation/${kind}s`, {
      summary,
      access: 'Moderator',
      query: {
        status: choice([...CASE_STATUSES, 'All'], { pending: 'Open' }).default('Open'),
        severity: choice(SEVERITIES).optional(),
        targetType: targetType.optional(),
      },
      reply: list(Case, { sortBy: ['severity', 'createdAt'] }),
      async handle(call) {
        const cases = await listCases(call.view.db, kind, call.query, call.paging);
        return { ...cases, items: await Promise.all(cases.items.map((row) => presentCase(call, row))) };
      },
    }),

    route(`POST /api/Moderation/${kind}s/{caseId}/action`, {
      summary: `Act on the ${kind}'s target, and close it`,
      description:
        'Items take dismiss, hide, unhide and delete; members take dismiss, suspend and reinstate.',
      access: 'Moderator',
      body: z.object({ action: choice(ACTIONS), note }),
      reply: ok(Case),
      async handle(call) {
        await ruleOnCase(call.command, kind, call.params.caseId, call.body);
        return presentCase(call, await requireCase(call.view.db, kind, call.params.caseId));
      },
    }),
  ];
}

function suspensionRoute(action: 'suspend' | 'reinstate', summary: string): Route {
  return route(`POST /api/Moderation/users/{userId}/${action}`, {
    summary,
    access: 'Moderator',
    aliases: [`POST /api/admin/users/{userId}/${action}`],
    body: z.object({ reason: note }),
    reply: done('Done.'),
    handle: ({ command, params, body }) =>
      setSuspended(command, params.userId, action === 'suspend', body.reason),
  });
}

export const moderationRoutes: Route[] = [
  route('POST /api/Moderation/report', {
    summary: 'Report an item or a member',
    access: 'User',
    rateLimit: setApart('report'),
    body: z.object({ targetType, targetId: guid, reason: filledText(2000) }),
    reply: created(z.object({ id, ...target, status: z.literal('Open') })),
    async handle({ command, body: { reason, ...pointer } }) {
      return { id: await report(command, pointer, reason), ...pointer, status: 'Open' as const };
    },
  }),

  ...queueRoutes('report', "Members' reports"),
  ...queueRoutes('alert', 'What screening has flagged, the gravest first'),
  suspensionRoute('suspend', 'Suspend a member: end their sessions, and hide them and all they have made'),
  suspensionRoute('reinstate', 'Reinstate a suspended member'),

  route('GET /api/Moderation/log', {
    summary: 'Who did what',
    access: 'Moderator',
    reply: list(LogEntry),
    handle: (call) => presentEach(call, presentLogEntry, listModerationLog(call.view.db, call.paging)),
  }),
];
