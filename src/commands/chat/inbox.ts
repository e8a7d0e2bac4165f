import * as Group from '../../domain/chat/group.ts';
import * as Inbox from '../../domain/chat/inbox.ts';
import { findSeat, requireSeat } from '../../projections/chat/queries.ts';
import type { Command } from '../engine/command.ts';
import { execute } from '../engine/execute.ts';
import { markAllRead } from '../notifications.ts';

/** Accepts a message request, or an invitation back into a group. */
export async function acceptConversation(command: Command, conversationId: string): Promise<void> {
  const { view, actorId, services } = command;
  const seat = await findSeat(view, conversationId);
  if (!seat) {
    await execute(command, Group.stream(conversationId), (group) =>
      Group.rejoin(group, { conversationId, byId: actorId }, services.settings.MAX_GROUP_MEMBERS),
    );
  } else if (seat.isRequest) {
    const ids = { conversationId, memberId: actorId };
    await execute(command, Inbox.stream(ids), (state) => Inbox.accept(state, ids));
  }
}

async function decide(
  command: Command,
  conversationId: string,
  decision: (state: Inbox.State, ids: Inbox.Ids, lastSequence: number) => Inbox.Event[],
): Promise<void> {
  const { lastSequence } = await requireSeat(command.view, conversationId);
  const ids = { conversationId, memberId: command.actorId };
  await execute(command, Inbox.stream(ids), (state) => decision(state, ids, lastSequence));
}

export function setArchived(command: Command, conversationId: string, wanted: boolean): Promise<void> {
  return decide(command, conversationId, wanted ? Inbox.archive : Inbox.unarchive);
}

export async function clearConversation(command: Command, conversationId: string): Promise<void> {
  await requireSeat(command.view, conversationId);
  await markAllRead(command, { includeExpired: true, about: { conversationId } });
  await decide(command, conversationId, Inbox.clear);
}
