import * as Seat from '../../domain/chat/seat.ts';
import type { Topic } from '../../platform/cluster/bus.ts';
import { requireConversationMembers, requireSeat } from '../../projections/chat/queries.ts';
import type { Command } from '../engine/command.ts';
import { execute } from '../engine/execute.ts';
import { markAllRead } from '../notifications.ts';
import { requireReach } from '../privacy.ts';

/** Up to a sequence, or else to the end. Nothing can be read ahead of its arrival. */
export async function readConversation(
  command: Command,
  conversationId: string,
  upTo = Infinity,
): Promise<void> {
  const { lastSequence } = await requireSeat(command.view, conversationId);
  const ids = { conversationId, memberId: command.actorId };
  await execute(command, Seat.readStream(ids), (readSoFar) =>
    Seat.read(readSoFar, ids, Math.min(upTo, lastSequence)),
  );
  await markAllRead(command, { includeExpired: true, about: { conversationId } });
}

export async function muteConversation(
  command: Command,
  conversationId: string,
  isMuted: boolean,
): Promise<void> {
  await requireSeat(command.view, conversationId);
  const ids = { conversationId, memberId: command.actorId };
  await execute(command, Seat.muteStream(ids), (current) => Seat.mute(current, ids, isMuted));
}

interface Typing {
  readonly conversationId: string;
  readonly userId: string;
  readonly isTyping: boolean;
  readonly toIds: string[];
}

export const typing: Topic<Typing> = { name: 'chat-typing' };

/** A block hides each from the other, so those whom the typist may see are those who may see the typist. */
export async function announceTyping(
  command: Command,
  conversationId: string,
  isTyping: boolean,
): Promise<void> {
  const { view, actorId: userId, services } = command;
  const { type, memberIds } = await requireConversationMembers(view, conversationId);
  const toIds = memberIds.filter((memberId) => memberId !== userId);
  if (type === 'direct') await requireReach(command, 'whoCanMessage', toIds);
  await services.bus.publish(typing, { conversationId, userId, isTyping, toIds });
}
