import { found } from '../../domain/refusal.ts';
import { keyIdOf } from '../../domain/strangers/events.ts';
import * as Pair from '../../domain/strangers/pair.ts';
import { withTranscript } from '../../domain/strangers/transcript.ts';
import type { Paging } from '../../projections/paging.ts';
import {
  findSide,
  listStrangerMessages,
  type SideRow,
  type StrangerMessageRow,
} from '../../projections/strangers/queries.ts';
import { type AnyCommand, type Command, idFor, storedEarlier } from '../engine/command.ts';
import { execute } from '../engine/execute.ts';
import { fileReport } from '../moderation/reports.ts';

const QUOTED_IN_A_REPORT: Paging = { offset: 0, limit: 200, sortBy: 'createdAt', sortOrder: 'desc' };

export async function endPair(command: AnyCommand, side: SideRow, leaverId?: string): Promise<void> {
  if (side.hasParted) return;
  const pair = { pairId: side.pairId, memberIds: [side.memberId, side.partnerId] };
  await execute(command, Pair.stream(pair.pairId), (state) => Pair.part(state, pair, leaverId));
}

/** The pair that the member is leaving. A retry must not take the one that they have joined since. */
export function sideToLeave(command: Command, pairId?: string): Promise<SideRow | undefined> {
  return findSide(command.view, storedEarlier(command, 'StrangersParted')?.data.pairId ?? pairId);
}

export async function leavePair(command: Command): Promise<void> {
  const side = await sideToLeave(command);
  if (side) await endPair(command, side, command.actorId);
}

export async function writeToStranger(
  command: Command,
  content: string,
  wantedPairId?: string,
): Promise<StrangerMessageRow> {
  const { view, actorId: senderId, now } = command;
  const id = idFor(command, 'stranger message');
  const sent = storedEarlier(command, 'StrangerMessageSent');
  if (sent) return { id, pairId: sent.data.pairId, senderId, content, createdAt: sent.time };

  const side = await findSide(view, wantedPairId);
  if (!side?.isLive) throw Pair.notPaired();
  const { pairId, partnerId: recipientId } = side;
  const message = { pairId, messageId: id, senderId, recipientId, keyId: keyIdOf(pairId, senderId), content };
  await execute(command, Pair.stream(pairId), (state) => Pair.write(state, message));
  return { id, pairId, senderId, content, createdAt: now.toISOString() };
}

/** Ends the pair, and gives the id of a report that has its own copy of the chat. */
export async function reportStranger(command: Command, reason: string, pairId?: string): Promise<string> {
  const { view, actorId } = command;
  const filed = storedEarlier(command, 'ReportFiled');
  if (filed) return filed.data.reportId;
  const side = found(await sideToLeave(command, pairId), 'Chat');
  await endPair(command, side, actorId);

  const { items, total } = await listStrangerMessages(view, side, QUOTED_IN_A_REPORT);
  const lines = items.map(({ senderId, content }) => ({ isReporters: senderId === actorId, content }));
  const target = { targetType: 'Member', targetId: side.partnerId, ownerId: side.partnerId } as const;
  return fileReport(command, target, withTranscript(reason, lines, total), side.pairId);
}
