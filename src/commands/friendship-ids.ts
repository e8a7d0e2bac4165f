import * as FriendshipIds from '../domain/friendship-ids.ts';
import { newCommand, type Services } from './command.ts';
import { execute } from './execute.ts';

async function reserveBlock(services: Services): Promise<FriendshipIds.Block> {
  return (await execute(newCommand(services, undefined), FriendshipIds.stream(), FriendshipIds.reserve))
    .state;
}

async function* numbersFor(services: Services): AsyncGenerator<number, never> {
  for (;;) {
    const { first, last } = await reserveBlock(services);
    for (let number = first; number <= last; number++) yield number;
  }
}

const supplies = new WeakMap<Services, AsyncGenerator<number, never>>();

/** Unique across all nodes, at the cost of one append for a block of them. */
export async function nextFriendshipId(services: Services): Promise<number> {
  const supply = supplies.get(services) ?? numbersFor(services);
  supplies.set(services, supply);
  const { done, value } = await supply.next();
  if (!done) return value;
  // A supply ends when a reservation fails.
  if (supplies.get(services) === supply) supplies.delete(services);
  return nextFriendshipId(services);
}
