import { z } from 'zod';
import { ruleOnCase } from '../../commands/moderation/cases.ts';
import { report } from '../../commands/moderation/reports.ts';
import { ACTIONS, CASE_TYPES, SEVERITIES, TARGET_TYPES } from '../../domain/moderation/moderation.ts';
import { notFound } from '../../domain/refusal.ts';
import { setApart } from '../../operations/admission.ts';
import {
  CASE_STATUSES,
  type CaseKind,
  listCases,
  listModerationLog,
  requireCase,
} from '../../projections/moderation/queries.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { choice, filledText, guid, id, instant, text, wholeNumber } from '../../wire/fields.ts';
import { list } from '../http/lists.ts';
import { created, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { Case, LogEntry, presentCase, presentLogEntry } from './shapes.ts';

const userId = guid.optional().meta({ description: 'Only about this member and what they made.' });

async function showCase(context: ViewContext, caseId: string): Promise<z.output<typeof Case>> {
  const row = await requireCase(context.view, caseId);
  if (row.owner_id === context.view.viewerId) throw notFound('Case');
  return presentCase(context, row);
}

function queueRoutes(kind: CaseKind, summary: string): Route[] {
  return [
    route(`GET /api/Moderation/${kind}s`, {
      summary,
      description: 'One case for each target. Those about the caller are left out.',
      access: 'Moderator',
      query: {
        status: choice([...CASE_STATUSES, 'All'], { pending: 'Open' }).default('Open'),
        severity: choice(SEVERITIES).optional(),
        targetType: choice(CASE_TYPES, { user: 'Member' }).optional(),
        userId,
      },
      reply: list(Case, { sortBy: ['severity', 'createdAt'] }),
      async handle(call) {
        const cases = await listCases(call.view, kind, call.query, call.paging);
        return { ...cases, items: await Promise.all(cases.items.map((row) => presentCase(call, row))) };
      },
    }),

    route(`POST /api/Moderation/${kind}s/{caseId}/action`, {
      summary: `Act on the ${kind}'s target, and close its case`,
      description:
        'Items take dismiss, warn, hide, unhide and delete; members take dismiss, warn, suspend and reinstate; waves take dismiss, suspend, reinstate and delete.',
      access: 'Moderator',
      body: z.object({
        action: choice(ACTIONS),
        reason: text(2000).optional().meta({ description: 'The member is told this.' }),
        note: text(2000).optional().meta({ description: 'For the staff alone.' }),
        until: instant.optional().meta({ description: "When a member's suspension ends." }),
        version: wholeNumber(0).optional().meta({ description: "The case's. A stale one gets 409." }),
      }),
      reply: ok(Case),
      async handle(call) {
        await ruleOnCase(call.command, call.params.caseId, call.body);
        return showCase(call, call.params.caseId);
      },
    }),
  ];
}

export const caseRoutes: Route[] = [
  route('POST /api/Moderation/report', {
    summary: 'Report an item or a member',
    access: 'User',
    rateLimit: setApart('report'),
    body: z.object({
      targetType: choice(TARGET_TYPES, { user: 'Member' }),
      targetId: guid,
      reason: filledText(2000),
    }),
    reply: created(
      z.object({ id, targetType: z.enum(TARGET_TYPES), targetId: id, status: z.literal('Open') }),
    ),
    async handle({ command, body: { reason, ...pointer } }) {
      return { id: await report(command, pointer, reason), ...pointer, status: 'Open' as const };
    },
  }),

  ...queueRoutes('report', 'The cases that members have reported'),
  ...queueRoutes('alert', 'Waves, and what screening has flagged, the gravest first'),

  route('GET /api/Moderation/cases/{caseId}', {
    summary: 'One case, by its id or that of any of its reports',
    access: 'Moderator',
    reply: ok(Case),
    handle: (call) => showCase(call, call.params.caseId),
  }),

  route('GET /api/Moderation/log', {
    summary: 'What moderators decided',
    access: 'Moderator',
    query: { userId },
    reply: list(LogEntry),
    handle: (call) =>
      presentEach(call, presentLogEntry, listModerationLog(call.view, call.query.userId, call.paging)),
  }),
];
