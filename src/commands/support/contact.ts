import * as Contact from '../../domain/support/contact.ts';
import { type AnyCommand, type Command, idFor } from '../engine/command.ts';
import { execute } from '../engine/execute.ts';

/** Gives the new message's id. */
export async function receiveContactMessage(command: AnyCommand, message: Contact.Message): Promise<string> {
  const id = idFor(command, 'contact message');
  await execute(command, Contact.stream(id), (state) => Contact.receive(state, id, message));
  return id;
}

export async function replyToContactMessage(
  command: Command,
  messageId: string,
  text: string,
): Promise<void> {
  const ids = { messageId, replyId: idFor(command, 'contact reply') };
  await execute(command, Contact.stream(messageId), (state) =>
    Contact.reply(state, ids, command.actorId, text),
  );
}

export async function deleteContactMessage(command: Command, messageId: string): Promise<void> {
  await execute(command, Contact.stream(messageId), (state) => Contact.remove(state, messageId));
}
