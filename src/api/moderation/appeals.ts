import type { IncomingMessage } from 'node:http';
import { z } from 'zod';
import { APPEAL_TOKEN_PREFIX, holderOfAppealToken } from '../../commands/accounts/suspensions.ts';
import { appeal, decideAppeal } from '../../commands/moderation/appeals.ts';
import { OUTCOMES } from '../../domain/moderation/appeal.ts';
import { SANCTIONS, TARGET_TYPES } from '../../domain/moderation/moderation.ts';
import { unauthorized } from '../../domain/refusal.ts';
import { setApart } from '../../operations/admission.ts';
import {
  type AppealRow,
  listAppeals,
  listSanctions,
  requireAppeal,
  type SanctionRow,
} from '../../projections/moderation/sanction-queries.ts';
import { presentUser, UserSummary } from '../../wire/accounts.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { choice, filledText, guid, id, label, text, timestamp } from '../../wire/fields.ts';
import { list } from '../http/lists.ts';
import { created, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const STATUSES = ['Open', ...OUTCOMES] as const;
const sanction = {
  id,
  action: z.enum(SANCTIONS),
  targetType: z.enum(TARGET_TYPES),
  targetId: id,
  reason: z.string().nullable(),
};
const progress = { status: z.enum(STATUSES), answer: z.string().nullable() };

const Sanction = z
  .object({
    ...sanction,
    until: timestamp.nullable(),
    isLifted: z.boolean(),
    appeal: z.object(progress).nullable(),
    createdAt: timestamp,
  })
  .meta({ id: 'Sanction' });

const Appeal = z
  .object({
    ...sanction,
    ...progress,
    member: UserSummary,
    message: z.string(),
    caseId: id.nullable(),
    createdAt: timestamp,
    decidedAt: timestamp.nullable(),
  })
  .meta({ id: 'Appeal' });

function presentShared(
  row: SanctionRow | AppealRow,
): z.output<z.ZodObject<typeof sanction>> & { createdAt: string } {
  const { id, action, reason, target_type, target_id, created_at } = row;
  return { id, action, reason, targetType: target_type, targetId: target_id, createdAt: created_at };
}

function presentSanction(_context: ViewContext, row: SanctionRow): z.output<typeof Sanction> {
  const appeal = row.appeal_status && { status: row.appeal_status, answer: row.answer };
  return { ...presentShared(row), until: row.until, isLifted: row.is_lifted, appeal };
}

function presentAppeal(context: ViewContext, row: AppealRow): z.output<typeof Appeal> {
  const { status, answer, message, case_id, decided_at } = row;
  const member = presentUser(context, row.member);
  return { ...presentShared(row), status, answer, member, message, caseId: case_id, decidedAt: decided_at };
}

/** The header holds an access token or an appeal token. */
function tokenIn({ authorization }: IncomingMessage['headers'], isAppealToken: boolean): string | undefined {
  const token = authorization?.replace(/^bearer\s+/i, '');
  return token?.startsWith(APPEAL_TOKEN_PREFIX) === isAppealToken ? token : undefined;
}

export const appealRoutes: Route[] = [
  route('GET /api/Moderation/sanctions', {
    summary: 'The warnings, removals and suspensions that the caller has had, with their reasons',
    access: 'User',
    reply: list(Sanction),
    handle: (call) =>
      presentEach(call, presentSanction, listSanctions(call.view.db, call.caller.id, call.paging)),
  }),

  route('GET /api/Moderation/users/{userId}/sanctions', {
    summary: "A member's sanctions",
    access: 'Moderator',
    reply: list(Sanction),
    handle: (call) =>
      presentEach(call, presentSanction, listSanctions(call.view.db, call.params.userId, call.paging)),
  }),

  route('POST /api/Moderation/appeals', {
    summary: 'Appeal against a sanction, once',
    description:
      'A suspended member gives the `appealToken` from their refused sign-in, here or as their bearer token, and needs no `sanctionId`.',
    access: 'optional',
    readToken: ({ headers }) => tokenIn(headers, false),
    rateLimit: setApart('appeals'),
    body: z.object({
      message: filledText(5000),
      sanctionId: guid.optional(),
      appealToken: label(200).optional(),
    }),
    reply: created(z.object({ id, status: z.literal('Open') })),
    async handle({ command, caller, headers, body }) {
      const token = body.appealToken ?? tokenIn(headers, true);
      const memberId = token ? holderOfAppealToken(command, token) : caller?.id;
      if (!memberId) throw unauthorized('An appeal needs an access token or an appeal token.');
      return { id: await appeal(command, memberId, body.message, body.sanctionId), status: 'Open' as const };
    },
  }),

  route('GET /api/Moderation/appeals', {
    summary: "Members' appeals, the oldest first",
    access: 'Moderator',
    query: { status: choice([...STATUSES, 'All'], { pending: 'Open' }).default('Open') },
    reply: list(Appeal, { sortOrder: 'asc' }),
    handle: (call) =>
      presentEach(call, presentAppeal, listAppeals(call.view, call.query.status, call.paging)),
  }),

  route('POST /api/Moderation/appeals/{id}/decision', {
    summary: 'Accept or reject an appeal',
    description:
      'Accepting reinstates, unhides, or strikes a warning. What was deleted cannot be brought back.',
    access: 'Moderator',
    body: z.object({
      decision: choice(OUTCOMES, { accept: 'Accepted', reject: 'Rejected' }),
      reason: text(2000).optional().meta({ description: 'The member is told this.' }),
    }),
    reply: ok(Appeal),
    async handle(call) {
      await decideAppeal(call.command, call.params.id, call.body.decision, call.body.reason);
      return presentAppeal(call, await requireAppeal(call.view.db, call.params.id));
    },
  }),
];
