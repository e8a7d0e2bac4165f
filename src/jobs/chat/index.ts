import { withdrawFromGroup } from '../../commands/chat/groups.ts';
import { discardMessage } from '../../commands/chat/messages.ts';
import { workThrough } from '../../platform/concurrency/work-through.ts';
import { findPlaceOfMessage } from '../../projections/chat/message-queries.ts';
import { groupIdsOf } from '../../projections/chat/queries.ts';
import type { Reactor, ReactorHandlers } from '../engine/reactor.ts';
import type { Work } from '../engine/work.ts';
import { groupNotifications } from './group-notifications.ts';
import { announceDirectMessage, announceInGroup, withdrawAnnouncements } from './message-notifications.ts';

const handlers: ReactorHandlers = {
  async MessageSent({ data }, command) {
    if (data.recipientId) return announceDirectMessage(command, data);
    // One that lost the race with its sender's removal was shown to nobody, and must not be kept.
    const isDelivered = await findPlaceOfMessage(command.services.db, { id: data.messageId });
    return isDelivered
      ? announceInGroup(command, data.conversationId)
      : discardMessage(command, data.messageId);
  },
  MessageDeleted: ({ data }, command) => withdrawAnnouncements(command, data),
  async ModeratorActed({ data: { targetType, targetId: messageId, action } }, command) {
    if (targetType !== 'Message' || action !== 'hide') return;
    const place = await findPlaceOfMessage(command.services.db, { id: messageId });
    if (place) await withdrawAnnouncements(command, { ...place, messageId });
  },
  MemberDataPurged: ({ data: { memberId } }, command) =>
    workThrough(
      (limit) => groupIdsOf(command.services.db, memberId, limit),
      (conversationId) => withdrawFromGroup(command, conversationId, memberId),
    ),
};

const chatReactor: Reactor = {
  name: 'chat',
  on: [handlers, groupNotifications],
};

export const chatWork: Work = { reactors: [chatReactor] };
