import { z } from 'zod';
import { eraseAccount } from '../../commands/accounts/rescue.ts';
import { approveMember, awaitsApproval } from '../../commands/accounts/sign-ups.ts';
import { actInBulk, BULK_ACTIONS } from '../../commands/moderation/cases.ts';
import { ruleOnMember } from '../../commands/moderation/moderation.ts';
import { conflict } from '../../domain/refusal.ts';
import { addressRange, domain } from '../../platform/settings.ts';
import {
  listModeratedMembers,
  type ModeratedMember,
  requireModeratedMember,
  STANDINGS,
} from '../../projections/moderation/member-queries.ts';
import { type NewcomerRule, newcomerRule } from '../../projections/moderation/newcomer-queries.ts';
import { presentUser, UserSummary } from '../../wire/accounts.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import {
  choice,
  filledText,
  guid,
  guids,
  id,
  instant,
  label,
  lastInstant,
  text,
  timestamp,
} from '../../wire/fields.ts';
import { list } from '../http/lists.ts';
import { done, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { History } from './shapes.ts';

const MOST_IN_BULK = 1000;

const reason = text(2000).optional().meta({ description: 'The member is told this.' });

const Member = UserSummary.extend({
  email: z.string(),
  emailVerified: z.boolean(),
  status: z.enum(STANDINGS).meta({ description: '`Waiting` for approval, or `Held` as part of a wave.' }),
  isNewcomer: z.boolean(),
  address: z.string().nullable().meta({ description: 'Where they signed up from.' }),
  waveId: id.nullable(),
  inviter: UserSummary.nullable(),
  history: History,
  createdAt: timestamp,
}).meta({ id: 'ModeratedMember' });

function presentMember(
  context: ViewContext,
  { card, inviter, ...plain }: ModeratedMember,
): z.output<typeof Member> {
  return { ...presentUser(context, card), ...plain, inviter: inviter && presentUser(context, inviter) };
}

const ruleIn = ({ platform, view }: ViewContext): NewcomerRule | undefined =>
  newcomerRule(platform.settings, view.now);

export const memberRoutes: Route[] = [
  route('GET /api/Moderation/users', {
    summary: 'Find members by how they signed up and what they linked to',
    access: 'Moderator',
    query: {
      username: label(20).optional().meta({ description: 'Its beginning.' }),
      status: choice(STANDINGS, { pending: 'Waiting' }).optional(),
      from: instant.optional().meta({ description: 'Signed up then or later.' }),
      to: lastInstant.optional(),
      emailDomain: domain.optional(),
      address: addressRange.optional().meta({ description: 'An address or a range.' }),
      link: label(500).optional().meta({
        description:
          'Any part of a link in their posts, comments, stories, blogs, groups, events or profile.',
      }),
      waveId: guid.optional(),
    },
    reply: list(Member),
    handle: (call) =>
      presentEach(
        call,
        presentMember,
        listModeratedMembers(call.view, ruleIn(call), call.query, call.paging),
      ),
  }),

  route('GET /api/Moderation/users/{userId}', {
    summary: "A member's standing and history",
    access: 'Moderator',
    reply: ok(Member),
    handle: async (call) =>
      presentMember(call, await requireModeratedMember(call.view, ruleIn(call), call.params.userId)),
  }),

  route('POST /api/Moderation/users/{userId}/warn', {
    summary: 'Warn a member',
    access: 'Moderator',
    body: z.object({ reason: filledText(2000).meta({ description: 'The member is told this.' }) }),
    reply: done('Done.'),
    handle: ({ command, params, body }) => ruleOnMember(command, params.userId, { action: 'warn', ...body }),
  }),

  route('POST /api/Moderation/users/{userId}/suspend', {
    summary: 'Suspend a member: end their sessions, and hide them and all they have made',
    access: 'Moderator',
    aliases: ['POST /api/admin/users/{userId}/suspend'],
    body: z.object({ reason, until: instant.optional() }),
    reply: done('Done.'),
    handle: ({ command, params, body }) =>
      ruleOnMember(command, params.userId, { action: 'suspend', ...body }),
  }),

  route('POST /api/Moderation/users/{userId}/reinstate', {
    summary: 'Reinstate a suspended member',
    access: 'Moderator',
    aliases: ['POST /api/admin/users/{userId}/reinstate'],
    body: z.object({ reason: text(2000).optional() }),
    reply: done('Done.'),
    handle: ({ command, params, body }) =>
      ruleOnMember(command, params.userId, { action: 'reinstate', ...body }),
  }),

  route('POST /api/Moderation/users/{userId}/approve', {
    summary: "Approve a sign-up, or lift a newcomer's limits and hold",
    access: 'Moderator',
    reply: done('Done.'),
    handle: ({ command, params }) => approveMember(command, params.userId),
  }),

  route('POST /api/Moderation/users/{userId}/decline', {
    summary: 'Decline a sign-up, and erase its account',
    access: 'Moderator',
    body: z.object({ reason }),
    reply: done('Done.'),
    async handle({ command, view, params: { userId }, body }) {
      await requireModeratedMember(view, undefined, userId);
      if (!(await awaitsApproval(command, userId))) throw conflict('This member does not await approval.');
      await eraseAccount(command, userId, 'declined', body.reason);
    },
  }),

  route('POST /api/Moderation/bulk', {
    summary: 'Suspend, reinstate or erase many members',
    description: 'Erasing is for admins, and cannot be undone.',
    access: 'Moderator',
    body: z.object({ userIds: guids(MOST_IN_BULK), action: choice(BULK_ACTIONS), reason }),
    reply: ok(z.object({ count: z.int(), skipped: z.array(z.object({ userId: id, reason: z.string() })) })),
    handle: ({ command, body }) => actInBulk(command, body.userIds, body.action, body.reason),
  }),
];
