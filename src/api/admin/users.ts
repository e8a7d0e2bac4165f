import { z } from 'zod';
import { signInMethods } from '../../commands/accounts/credentials.ts';
import * as Rescue from '../../commands/accounts/rescue.ts';
import { appoint, dismiss } from '../../commands/accounts/roles.ts';
import { ROLES, STAFF_ROLES } from '../../domain/accounts/roles.ts';
import { type AccountRow, listAccounts, requireAccount } from '../../projections/admin/queries.ts';
import { presentUser, UserSummary } from '../../wire/accounts.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { choice, email, label, timestamp } from '../../wire/fields.ts';
import { list } from '../http/lists.ts';
import { noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const STATUSES = ['Active', 'Suspended'] as const;
const role = choice(STAFF_ROLES);

const ManagedUser = UserSummary.extend({
  email: z.string(),
  emailVerified: z.boolean(),
  roles: z.array(z.enum(ROLES)),
  status: z.enum(STATUSES),
  createdAt: timestamp,
  lastActiveAt: timestamp,
}).meta({ id: 'ManagedUser' });

function presentAccount(context: ViewContext, account: AccountRow): z.output<typeof ManagedUser> {
  const { card, roles, suspended, ...plain } = account;
  return {
    ...presentUser(context, card),
    ...plain,
    roles: ['User', ...roles],
    status: suspended ? 'Suspended' : 'Active',
  };
}

async function showAccount(context: ViewContext, memberId: string): Promise<z.output<typeof ManagedUser>> {
  return presentAccount(context, await requireAccount(context.view.db, memberId));
}

export const userRoutes: Route[] = [
  route('GET /api/admin/users', {
    summary: 'Find members',
    description: 'Suspended members too, and those who have blocked the caller. Not closed accounts.',
    access: 'Admin',
    query: {
      q: label(254).optional().meta({ description: 'An id, or parts of a username, name or email.' }),
      role: role.optional(),
      status: choice(STATUSES).optional(),
    },
    reply: list(ManagedUser, { sortBy: ['createdAt', 'userName', 'lastActiveAt'] }),
    handle(call) {
      const { q, role, status } = call.query;
      const filter = { text: q, role, suspended: status && status === 'Suspended' };
      return presentEach(call, presentAccount, listAccounts(call.view.db.adHoc, filter, call.paging));
    },
  }),

  route('GET /api/admin/users/{userId}', {
    summary: "A member's account",
    access: 'Admin',
    reply: ok(ManagedUser),
    handle: (call) => showAccount(call, call.params.userId),
  }),

  route('POST /api/admin/users/{userId}/roles', {
    summary: 'Give a member a role',
    access: 'Admin',
    body: z.object({ role }),
    reply: ok(ManagedUser),
    async handle(call) {
      await appoint(call.command, { memberId: call.params.userId, role: call.body.role });
      return showAccount(call, call.params.userId);
    },
  }),

  route('DELETE /api/admin/users/{userId}/roles/{role}', {
    summary: 'Take a role from a member',
    description: 'Answers 409 for the last admin.',
    access: 'Admin',
    params: { role },
    reply: noContent,
    handle: ({ command, params }) => dismiss(command, { memberId: params.userId, role: params.role }),
  }),

  route('GET /api/admin/users/{userId}/sign-in', {
    summary: 'The ways in which a member can sign in',
    access: 'Admin',
    reply: ok(
      z.object({
        hasPassword: z.boolean(),
        twoFactorEnabled: z.boolean(),
        linkedProviders: z.array(z.string()),
      }),
    ),
    async handle({ command, view, params }) {
      await requireAccount(view.db, params.userId);
      return signInMethods(command.services, params.userId);
    },
  }),

  route('POST /api/admin/users/{userId}/set-email', {
    summary: 'Give a member another email',
    description: 'Ends their sessions, and tells both addresses. Answers 409 if the email is taken.',
    access: 'Admin',
    body: z.object({ email }),
    reply: ok(ManagedUser),
    async handle(call) {
      await Rescue.setEmail(call.command, call.params.userId, call.body.email);
      return showAccount(call, call.params.userId);
    },
  }),

  route('POST /api/admin/users/{userId}/reset-password', {
    summary: "End a member's password, linked providers and sessions",
    description: 'They are mailed a link to choose a new password. `resetUrl` does the same, for an hour.',
    access: 'Admin',
    reply: ok(z.object({ resetUrl: z.string() })),
    handle: async ({ command, params }) => ({
      resetUrl: await Rescue.withdrawPassword(command, params.userId),
    }),
  }),

  route('POST /api/admin/users/{userId}/reset-2fa', {
    summary: "Switch a member's two-factor sign-in off, and end their sessions",
    access: 'Admin',
    reply: ok(ManagedUser),
    async handle(call) {
      await Rescue.resetSecondFactor(call.command, call.params.userId);
      return showAccount(call, call.params.userId);
    },
  }),

  route('DELETE /api/admin/users/{userId}', {
    summary: "Close a member's account and erase all that they made",
    access: 'Admin',
    reply: noContent,
    handle: async ({ command, params }) => void (await Rescue.eraseAccount(command, params.userId)),
  }),
];
