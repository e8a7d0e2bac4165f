import type { Recorded } from '../../domain/events.ts';
import { findMembers } from '../../projections/accounts/queries.ts';
import type { View } from '../../projections/audience.ts';
import { findMessage, findPlaceOfMessage, type MessageRow } from '../../projections/chat/message-queries.ts';
import { findSeat, rosterOf, visibleMemberIds } from '../../projections/chat/queries.ts';
import { receiptAudience } from '../../projections/chat/receipt-queries.ts';
import { presentMessage } from '../../wire/chat.ts';
import type { ViewContext } from '../../wire/context.ts';
import type { Delivery, HubContext, HubPart } from '../hub.ts';
import type { events } from './events.ts';

type Context = HubContext<typeof events>;

/** What to send one member about a message, given that message as they may see it. */
type Telling = (memberIds: [string], message: MessageRow, context: ViewContext) => Delivery | undefined;

async function everyoneIn({ services }: Context, conversationId: string): Promise<string[]> {
  return (await rosterOf(services.db, { conversationId })).map(({ id }) => id);
}

/** Those in the conversation who may see this member. A block hides each from the other, so one look serves all. */
async function recipientsOf(
  { contextFor }: Context,
  conversationId: string,
  memberId: string,
  among = visibleMemberIds,
): Promise<string[]> {
  const { view } = contextFor(memberId);
  const [[self], memberIds] = await Promise.all([findMembers(view, [memberId]), among(view, conversationId)]);
  return self ? memberIds : [];
}

async function aboutMessage(
  context: Context,
  messageId: string,
  memberIds: readonly string[],
  tell: Telling,
): Promise<Delivery[]> {
  const connected = memberIds.filter((memberId) => context.clients.has(memberId));
  const deliveries = await Promise.all(
    connected.map(async (memberId) => {
      const theirs = context.contextFor(memberId);
      const message = await findMessage(theirs.view, messageId);
      return message && tell([memberId], message, theirs);
    }),
  );
  return deliveries.filter((delivery) => delivery !== undefined);
}

const whole =
  ({ clients }: Context, name: 'ReceiveMessage' | 'MessageEdited' | 'MessageUpdated'): Telling =>
  (to, message, theirs) =>
    message.isDeleted ? undefined : clients.prepare(to, name, presentMessage(theirs, message));

const gone =
  ({ clients }: Context): Telling =>
  (to, message, theirs) =>
    message.isDeleted
      ? clients.prepare(to, 'MessageDeleted', { ...presentMessage(theirs, message), messageId: message.id })
      : undefined;

/** For an event that does not name the message's conversation. */
async function aboutMessageWithId(context: Context, id: string, tell: Telling): Promise<Delivery[]> {
  const place = await findPlaceOfMessage(context.services.db, { id });
  return place ? aboutMessage(context, id, await everyoneIn(context, place.conversationId), tell) : [];
}

async function fileChanged(
  { data }: Recorded<'MediaProcessed' | 'MediaFailed' | 'MediaDeleted'>,
  context: Context,
): Promise<Delivery[]> {
  return data.use === 'Message'
    ? aboutMessageWithId(context, data.itemId, whole(context, 'MessageUpdated'))
    : [];
}

async function groupChanged(
  {
    type,
    data,
  }: Recorded<
    'GroupCreated' | 'GroupRenamed' | 'GroupMembersAdded' | 'GroupMemberRemoved' | 'GroupRoleChanged'
  >,
  context: Context,
): Promise<Delivery[]> {
  const { conversationId } = data;
  const told = new Set(await everyoneIn(context, conversationId));
  if (type === 'GroupMemberRemoved') told.add(data.memberId);
  return [context.clients.prepare([...told], 'ConversationUpdated', { conversationId })];
}

async function ownViewChanged(
  { data: { conversationId, memberId } }: { data: { conversationId: string; memberId: string } },
  { clients }: Context,
): Promise<Delivery[]> {
  return [clients.prepare([memberId], 'ConversationUpdated', { conversationId })];
}

export const deliveries: HubPart<typeof events>['on'] = {
  async MessageSent({ data: { messageId, conversationId, senderId, recipientId } }, context) {
    const memberIds = recipientId ? [senderId, recipientId] : await everyoneIn(context, conversationId);
    return aboutMessage(context, messageId, memberIds, whole(context, 'ReceiveMessage'));
  },
  MessageEdited: async ({ data }, context) =>
    aboutMessage(
      context,
      data.messageId,
      await everyoneIn(context, data.conversationId),
      whole(context, 'MessageEdited'),
    ),
  MessageDeleted: async ({ data }, context) =>
    aboutMessage(context, data.messageId, await everyoneIn(context, data.conversationId), gone(context)),
  async MessageReactionChanged({ data: { messageId, conversationId, memberId, reaction } }, context) {
    const news = { messageId, conversationId, userId: memberId, type: reaction };
    return aboutMessage(
      context,
      messageId,
      await recipientsOf(context, conversationId, memberId),
      (to, message, theirs) =>
        context.clients.prepare(to, 'MessageReaction', {
          ...news,
          message: presentMessage(theirs, message),
        }),
    );
  },
  async ModeratorActed({ data: { targetType, targetId, action } }, context) {
    if (targetType !== 'Message' || (action !== 'hide' && action !== 'unhide')) return [];
    return aboutMessageWithId(
      context,
      targetId,
      action === 'hide' ? gone(context) : whole(context, 'MessageUpdated'),
    );
  },
  MediaProcessed: fileChanged,
  MediaFailed: fileChanged,
  MediaDeleted: fileChanged,

  async ConversationRead({ data: { conversationId, memberId, sequence } }, context) {
    const seat = await findSeat(context.contextFor(memberId).view, conversationId);
    const candidates = async (view: View): Promise<string[]> =>
      (await receiptAudience(view, { conversationId, sequence })).map(({ id }) => id);
    const recipients = seat?.sendsReceipts
      ? await recipientsOf(context, conversationId, memberId, candidates)
      : [memberId];
    return [
      context.clients.prepare(recipients, 'MessageRead', { conversationId, userId: memberId, sequence }),
    ];
  },
  ConversationMuteChanged: ownViewChanged,
  MessageRequestAccepted: ownViewChanged,
  ConversationArchived: ownViewChanged,
  ConversationUnarchived: ownViewChanged,
  ConversationCleared: ownViewChanged,
  GroupCreated: groupChanged,
  GroupRenamed: groupChanged,
  GroupMembersAdded: groupChanged,
  GroupMemberRemoved: groupChanged,
  GroupRoleChanged: groupChanged,
};
