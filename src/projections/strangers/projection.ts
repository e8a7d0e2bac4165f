import { sql } from '../../platform/postgres/database.ts';
import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import { strangerMessages, strangerQueue, strangerSides } from './tables.ts';

const handlers: ProjectionHandlers = {
  StrangerQueued: ({ data }, rows) =>
    rows.put(strangerQueue, {
      member_id: data.memberId,
      skipped_id: data.skippedId,
      waits_until: data.waitsUntil,
    }),
  StrangerUnqueued: ({ data }, rows) => rows.remove(strangerQueue, { member_id: data.memberId }),
  StrangersMatched({ data: { pairId, memberIds }, time, ordinal }, rows) {
    for (const memberId of memberIds) {
      rows.remove(strangerQueue, { member_id: memberId });
      for (const partnerId of memberIds.filter((id) => id !== memberId)) {
        const side = { pair_id: pairId, member_id: memberId, partner_id: partnerId };
        rows.put(strangerSides, { ...side, matched_at: time, last_heard_at: time, ordinal });
      }
    }
  },
  StrangerMessageSent({ data, time, ordinal }, rows) {
    rows.put(strangerMessages, {
      pair_id: data.pairId,
      id: data.messageId,
      sender_id: data.senderId,
      content: data.content ?? '',
      created_at: time,
      ordinal,
    });
    for (const memberId of [data.senderId, data.recipientId])
      rows.patch(strangerSides, { pair_id: data.pairId, member_id: memberId }, { last_heard_at: time });
  },
  StrangersParted({ data: { pairId, memberIds } }, rows) {
    for (const id of memberIds)
      rows.patch(strangerSides, { pair_id: pairId, member_id: id }, { parted: true });
  },
  StrangersForgotten({ data: { pairId } }, rows) {
    rows.run(sql`delete from stranger_sides where pair_id = ${pairId}`);
    rows.run(sql`delete from stranger_messages where pair_id = ${pairId}`);
  },
};

export const strangersProjection: Projection = {
  name: 'strangers',
  version: 1,
  tables: [strangerQueue, strangerSides, strangerMessages],
  on: [handlers],
};
