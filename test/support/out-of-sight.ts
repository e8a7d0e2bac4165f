import { newCommand } from '../../src/commands/engine/command.ts';
import { execute } from '../../src/commands/engine/execute.ts';
import * as Member from '../../src/domain/accounts/member.ts';
import { erase } from '../../src/vault/erasure.ts';
import { block } from './actions.ts';
import { dataOf } from './client.ts';

/** What closing an account does to a member's data, without the jobs that would follow it. */
export async function purge({ services }, { id: memberId }) {
  const purged = { type: 'MemberDataPurged', data: { memberId } };
  await execute(newCommand(services, undefined), Member.stream(memberId), () => [purged]);
  await erase(services.vault, [memberId]);
}

/** Each way in which `other` can go out of a member's sight, by name. */
export const waysOutOfSight = Object.entries({
  'a block': (_service, member, other) => block(other, member),
  'a suspension': async (service, _member, other) =>
    dataOf((await service.staff()).post(`/api/Moderation/users/${other.id}/suspend`, {})),
  'the closing of an account': (service, _member, other) => purge(service, other),
});
