import { Command, InvalidArgumentError } from 'commander';
import { signInMethods } from '../commands/accounts/credentials.ts';
import { memberIdByEmail } from '../commands/accounts/members.ts';
import * as Rescue from '../commands/accounts/rescue.ts';
import { grantRole, revokeRole } from '../commands/accounts/roles.ts';
import { listSessions } from '../commands/accounts/sessions.ts';
import { approveMember, awaitsApproval } from '../commands/accounts/sign-ups.ts';
import { type AnyCommand, newCommand } from '../commands/engine/command.ts';
import { ruleOnMember } from '../commands/moderation/moderation.ts';
import { STAFF_ROLES, type StaffRole } from '../domain/accounts/roles.ts';
import { OperatorError } from '../platform/errors.ts';
import { requireAccount } from '../projections/admin/queries.ts';
import { email as emailField } from '../wire/fields.ts';
import { finishErasures } from './catch-up.ts';
import { inviteCommand } from './invite.ts';
import { oneOfArgument, withKith } from './run.ts';
import { mirrorChanges } from './stores.ts';

type Work = (command: AnyCommand, memberId: string, signal: AbortSignal) => Promise<string>;

const memberCommand = (name: string, description: string): Command =>
  new Command(name).description(description).argument('<email>', "the member's email address");

/** Prints what `work` gives. */
function withMember(email: string, work: Work): Promise<void> {
  return withKith(['projector'], async (services, signal) => {
    const memberId = await memberIdByEmail(services, email.trim());
    if (!memberId) throw new OperatorError(`No member has the email ${email}.`);
    console.log(await work(newCommand(services, undefined), memberId, signal));
  });
}

function changeMember(email: string, work: Work): Promise<void> {
  return withMember(email, async (command, memberId, signal) => {
    const outcome = await work(command, memberId, signal);
    await mirrorChanges(command.services, command.services.settings);
    return outcome;
  });
}

function emailArgument(text: string): string {
  const { data } = emailField.safeParse(text);
  if (!data) throw new InvalidArgumentError('It must be an email address.');
  return data;
}

function roleCommand(name: string, description: string, change: typeof grantRole, outcome: string): Command {
  return memberCommand(name, description)
    .argument('<role>', STAFF_ROLES.join(' or '), oneOfArgument(STAFF_ROLES))
    .action((email: string, role: StaffRole) =>
      changeMember(email, async (command, memberId) => {
        if (change === grantRole && (await awaitsApproval(command, memberId)))
          await approveMember(command, memberId);
        const changed = await change(command, { memberId, role });
        return `${email} ${outcome} the ${role} role${changed ? '' : ', as before'}.`;
      }),
    );
}

const show = memberCommand('show', "print a member's account")
  .option('--json', 'report as JSON')
  .action((email: string, { json }: { json?: boolean }) =>
    withMember(email, async (command, id) => {
      const { card, roles, suspended, ...account } = await requireAccount(command.services.db, id);
      const facts = {
        id,
        username: card.username,
        ...account,
        status: suspended ? 'Suspended' : 'Active',
        roles: ['User', ...roles],
        ...(await signInMethods(command.services, id)),
        sessions: (await listSessions(command, id)).length,
      };
      if (json) return JSON.stringify(facts);
      return Object.entries(facts)
        .map(([name, value]) => `${name.padEnd(17)} ${String(value) || 'none'}`)
        .join('\n');
    }),
  );

const setEmail = memberCommand('set-email', 'give a member another email, and end their sessions')
  .argument('<new-email>', 'the address to change to', emailArgument)
  .action((email: string, newEmail: string) =>
    changeMember(email, async (command, memberId) => {
      await Rescue.setEmail(command, memberId, newEmail);
      return `${email} now signs in as ${newEmail}.`;
    }),
  );

const resetPassword = memberCommand(
  'reset-password',
  "end a member's password and sessions, and print a link to choose a new one",
).action((email: string) =>
  changeMember(email, async (command, memberId) => {
    const url = await Rescue.withdrawPassword(command, memberId);
    return `${email} has no password now, and is mailed a link to choose one. This link does the same, for an hour:\n${url}`;
  }),
);

const resetSecondFactor = memberCommand(
  'reset-2fa',
  "switch a member's two-factor sign-in off, and end their sessions",
).action((email: string) =>
  changeMember(email, async (command, memberId) => {
    await Rescue.resetSecondFactor(command, memberId);
    return `${email} signs in without a code now.`;
  }),
);

function suspensionCommand(name: string, description: string, isSuspended: boolean): Command {
  return memberCommand(name, description)
    .option('--reason <text>', 'why; a suspended member is told it')
    .action((email: string, { reason }: { reason?: string }) =>
      changeMember(email, async (command, memberId) => {
        await ruleOnMember(command, memberId, { action: isSuspended ? 'suspend' : 'reinstate', reason });
        return `${email} is ${isSuspended ? 'suspended' : 'reinstated'}.`;
      }),
    );
}

const erase = memberCommand(
  'erase',
  "close a member's account and erase all that they made, for good",
).action((email: string) =>
  changeMember(email, async (command, memberId, signal) => {
    const wasTold = await Rescue.eraseAccount(command, memberId);
    await finishErasures(command.services, signal);
    return `${email} is erased.${wasTold ? '' : ' The mail that says so could not be sent.'}`;
  }),
);

export const usersCommand: Command = new Command('users')
  .addCommand(roleCommand('grant', 'give a member a role', grantRole, 'has'))
  .addCommand(roleCommand('revoke', 'take a role from a member', revokeRole, 'does not have'))
  .addCommand(show)
  .addCommand(inviteCommand)
  .addCommand(setEmail)
  .addCommand(resetPassword)
  .addCommand(resetSecondFactor)
  .addCommand(suspensionCommand('suspend', 'hide a member, and keep them from signing in', true))
  .addCommand(suspensionCommand('reinstate', 'end a suspension, or approve a sign-up', false))
  .addCommand(erase);
