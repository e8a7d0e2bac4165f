import { z } from 'zod';
import { id, timestamp } from '../wire/fields.ts';
import { presentStrangerMessage, StrangerMessage } from '../wire/strangers.ts';
import { type HubPart, hubPart } from './hub.ts';

export const strangers: HubPart = hubPart({
  events: {
    StrangerMatched: z.object({ pairId: id, matchedAt: timestamp }),
    StrangerMessage,
    StrangerLeft: z.object({
      pairId: id,
      isMine: z.boolean().describe('Whether the recipient is the one who left.'),
    }),
  },
  on: {
    StrangersMatched: async ({ data: { pairId, memberIds }, time }, { clients }) => [
      clients.prepare(memberIds, 'StrangerMatched', { pairId, matchedAt: time }),
    ],
    async StrangerMessageSent({ data, time }, { clients, contextFor }) {
      const { messageId, pairId, senderId, recipientId, content } = data;
      if (content === undefined) return [];
      const message = { id: messageId, pairId, senderId, content, createdAt: time };
      return [senderId, recipientId].map((memberId) =>
        clients.prepare([memberId], 'StrangerMessage', presentStrangerMessage(contextFor(memberId), message)),
      );
    },
    StrangersParted: async ({ data: { pairId, memberIds, leaverId } }, { clients }) =>
      memberIds.map((memberId) =>
        clients.prepare([memberId], 'StrangerLeft', { pairId, isMine: memberId === leaverId }),
      ),
  },
});
