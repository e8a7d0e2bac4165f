import * as Conversation from '../../domain/assistant/conversation.ts';
import { requireModel } from '../../platform/assistant/client.ts';
import { type Command, idFor } from '../engine/command.ts';
import { execute } from '../engine/execute.ts';

/** Gives the new conversation's id. */
export async function startConversation(command: Command, title?: string): Promise<string> {
  requireModel(command.services.settings);
  const ids = { conversationId: idFor(command, 'conversation'), memberId: command.actorId };
  await execute(command, Conversation.stream(ids.conversationId), (state) =>
    Conversation.start(state, ids, title),
  );
  return ids.conversationId;
}

export async function renameConversation(
  command: Command,
  conversationId: string,
  title: string,
): Promise<void> {
  const ids = { conversationId, memberId: command.actorId };
  await execute(command, Conversation.stream(conversationId), (state) =>
    Conversation.rename(state, ids, title),
  );
}

export async function deleteConversation(command: Command, conversationId: string): Promise<void> {
  const ids = { conversationId, memberId: command.actorId };
  await execute(command, Conversation.stream(conversationId), (state) => Conversation.remove(state, ids));
}
