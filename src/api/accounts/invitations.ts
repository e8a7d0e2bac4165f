import { z } from 'zod';
import { codeOf, invite, withdrawInvitation } from '../../commands/accounts/invite-codes.ts';
import { mayActAs } from '../../domain/accounts/roles.ts';
import { type InvitationRow, listInvitations } from '../../projections/accounts/invite-code-queries.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { id, timestamp, wholeNumber } from '../../wire/fields.ts';
import { list } from '../http/lists.ts';
import { created, noContent } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const Invitation = z
  .object({
    id,
    code: z.string().meta({ description: 'The `inviteCode` to sign up with.' }),
    maxUses: z.int(),
    uses: z.int(),
    expiresAt: timestamp,
  })
  .meta({ id: 'Invitation' });

function presentInvitation(
  { platform }: ViewContext,
  { id, max_uses, uses, expires_at }: Pick<InvitationRow, 'id' | 'max_uses' | 'uses' | 'expires_at'>,
): z.output<typeof Invitation> {
  return { id, code: codeOf(platform.signer, id), maxUses: max_uses, uses, expiresAt: expires_at };
}

export const invitationRoutes: Route[] = [
  route('POST /api/invitations', {
    summary: 'Make a code with which others can sign up',
    description: 'A member can invite ten people a week, a newcomer nobody, and the staff any number.',
    access: 'User',
    body: z.object({ maxUses: wholeNumber(1, 10_000).default(1), days: wholeNumber(1, 365).default(7) }),
    reply: created(Invitation),
    async handle(call) {
      const made = await invite(call.command, {
        ...call.body,
        isStaff: mayActAs(call.caller.roles, 'Moderator'),
      });
      return presentInvitation(call, {
        id: made.invitationId,
        max_uses: made.maxUses,
        uses: 0,
        expires_at: made.expiresAt,
      });
    },
  }),

  route('GET /api/invitations', {
    summary: "The caller's invitations",
    access: 'User',
    reply: list(Invitation),
    handle: (call) => presentEach(call, presentInvitation, listInvitations(call.view, call.paging)),
  }),

  route('DELETE /api/invitations/{invitationId}', {
    summary: 'Withdraw an invitation',
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => withdrawInvitation(command, params.invitationId),
  }),
];
