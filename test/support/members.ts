import { newCommand } from '../../src/commands/engine/command.ts';
import { execute } from '../../src/commands/engine/execute.ts';
import * as Member from '../../src/domain/accounts/member.ts';
import { newId } from '../../src/platform/ids.ts';
import { dataOf } from './client.ts';

export async function closeAccount(service, member) {
  await dataOf(member.post('/api/Authentication/close-account', { password: member.password }));
  await service.settled();
}

/** Members who cannot sign in, and so cost no password hash. */
export function crowd(service, size) {
  return Promise.all(
    Array.from({ length: size }, async () => {
      const id = newId();
      const username = `m${id.slice(-12)}`;
      const email = `${username}@example.com`;
      const identity = { username, email, firstName: 'A', lastName: 'Member', fullName: 'A Member' };
      await execute(newCommand(service.services, undefined), Member.stream(id), (state) =>
        Member.register(state, id, identity),
      );
      return { id, email };
    }),
  );
}

export async function isErased(service, keyId) {
  await service.settled();
  const [{ wrapped }] = await service.sql('select wrapped from vault_keys where id = $1', [keyId]);
  return wrapped === null;
}
