import { randomUUID } from 'node:crypto';
import * as Lobby from '../../domain/strangers/lobby.ts';
import { later, MINUTE } from '../../platform/clock.ts';
import { findCandidateId, findSide, findWait } from '../../projections/strangers/queries.ts';
import { type Command, storedEarlier } from '../engine/command.ts';
import { executeInTurn } from '../engine/execute.ts';
import { endPair, leavePair, sideToLeave } from './pairs.ts';

/** Whoever does not ask again within this time is taken to have gone. */
const WAIT_MS = 2 * MINUTE;

async function arrive(command: Command, justSkippedId?: string): Promise<void> {
  const { view, actorId: memberId, now } = command;
  const waitsUntil = later(now, WAIT_MS).toISOString();
  // Both sides see it, so it is made from nothing that belongs to either.
  const pairId = randomUUID();
  await executeInTurn(command, Lobby.LOBBY, async () => {
    const [side, wait] = await Promise.all([findSide(view), findWait(view)]);
    const skippedId = justSkippedId ?? wait?.skippedId ?? undefined;
    const options = {
      isPaired: side?.hasParted === false,
      candidateId: await findCandidateId(view, skippedId),
    };
    return Lobby.arrive({ memberId, waitsUntil, skippedId }, options, pairId);
  });
}

const hasArrived = (command: Command): boolean =>
  Boolean(storedEarlier(command, 'StrangerQueued') ?? storedEarlier(command, 'StrangersMatched'));

export async function joinStrangers(command: Command): Promise<void> {
  if (hasArrived(command)) return;
  const side = await findSide(command.view);
  if (side?.isLive) return;
  if (side) await endPair(command, side);
  await arrive(command);
}

export async function nextStranger(command: Command): Promise<void> {
  if (hasArrived(command)) return;
  const side = await sideToLeave(command);
  if (side) await endPair(command, side, command.actorId);
  await arrive(command, side?.partnerId);
}

/** The queue first: a match that slips in before that is then ended too. */
export async function leaveStrangers(command: Command): Promise<void> {
  const { view, actorId } = command;
  await executeInTurn(command, Lobby.LOBBY, async () =>
    Lobby.depart(actorId, (await findWait(view)) !== undefined),
  );
  if (!storedEarlier(command, 'StrangerUnqueued')) await leavePair(command);
}
