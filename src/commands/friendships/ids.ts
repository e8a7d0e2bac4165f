import * as FriendshipIds from '../../domain/friendships/ids.ts';
import type { Services } from '../../services.ts';
import { newCommand } from '../engine/command.ts';
import { execute } from '../engine/execute.ts';

/** Unique across all nodes, at the cost of one append for a block of them. */
export function nextFriendshipId(services: Services): Promise<number> {
  const { mutex, spareFriendshipIds: spare } = services;
  return mutex.run('the next friendship id', async () => {
    if (spare.first > spare.last) {
      const { state } = await execute(
        newCommand(services, undefined),
        FriendshipIds.stream(),
        FriendshipIds.reserve,
      );
      Object.assign(spare, state);
    }
    return spare.first++;
  });
}
