import { withdrawFromGroup } from '../../commands/chat/groups.ts';
import { discardMessage } from '../../commands/chat/messages.ts';
import { discardMediaOf } from '../../commands/media.ts';
import { job } from '../../platform/job-queue.ts';
import { workThrough } from '../../platform/work-through.ts';
import { findPlaceOfMessage } from '../../projections/chat/message-queries.ts';
import { groupIdsOf } from '../../projections/chat/queries.ts';
import type { Reactor } from '../engine/reactor.ts';
import { eraseKeys } from '../erasure.ts';
import type { Work } from '../work.ts';
import { groupNotifications } from './group-notifications.ts';
import { announceDirectMessage, announceInGroup, withdrawAnnouncements } from './message-notifications.ts';

const chatReactor: Reactor = {
  name: 'chat',
  on: {
    ...groupNotifications,
    async MessageSent({ data }, reaction) {
      if (data.recipientId) return announceDirectMessage(reaction, data);
      // One that lost the race with its sender's removal was shown to nobody, and must not be kept.
      const isDelivered = await findPlaceOfMessage(reaction.services.db, { id: data.messageId });
      return isDelivered
        ? announceInGroup(reaction, data.conversationId)
        : discardMessage(reaction, data.messageId);
    },
    MessageDeleted({ data }, reaction) {
      reaction.enqueue(job(eraseKeys, { ids: [data.messageId] }));
      return Promise.all([discardMediaOf(reaction, data.messageId), withdrawAnnouncements(reaction, data)]);
    },
    async ModeratorActed({ data: { targetType, targetId: messageId, action } }, reaction) {
      if (targetType !== 'Message' || action !== 'hide') return;
      const place = await findPlaceOfMessage(reaction.services.db, { id: messageId });
      if (place) await withdrawAnnouncements(reaction, { ...place, messageId });
    },
    MemberDataPurged: ({ data: { memberId } }, reaction) =>
      workThrough(
        (limit) => groupIdsOf(reaction.services.db, memberId, limit),
        (conversationId) => withdrawFromGroup(reaction, conversationId, memberId),
      ),
  },
};

export const chatWork: Work = { reactors: [chatReactor] };
