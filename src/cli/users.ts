import { Command } from 'commander';
import { newCommand } from '../commands/command.ts';
import { memberIdByEmail } from '../commands/members.ts';
import { grantRole, revokeRole } from '../commands/roles.ts';
import { STAFF_ROLES, type StaffRole } from '../domain/roles.ts';
import { OperatorError } from '../platform/errors.ts';
import { oneOfArgument, withKith } from './run.ts';

function roleCommand(name: string, description: string, change: typeof grantRole, outcome: string): Command {
  return new Command(name)
    .description(description)
    .argument('<email>', "the member's email address")
    .argument('<role>', STAFF_ROLES.join(' or '), oneOfArgument(STAFF_ROLES))
    .action((email: string, role: StaffRole) =>
      withKith(['projector'], async (services) => {
        const memberId = await memberIdByEmail(services, email.trim());
        if (!memberId) throw new OperatorError(`No member has the email ${email}.`);
        const changed = await change(newCommand(services, undefined), { memberId, role });
        console.log(`${email} ${outcome} the ${role} role${changed ? '' : ', as before'}.`);
      }),
    );
}

export const usersCommand: Command = new Command('users')
  .description("manage members' roles")
  .addCommand(roleCommand('grant', 'give a member a role', grantRole, 'has'))
  .addCommand(roleCommand('revoke', 'take a role from a member', revokeRole, 'does not have'));
