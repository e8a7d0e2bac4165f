import { sql } from '../../platform/database.ts';
import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import { conversationHandlers } from './conversations.ts';
import { Ledger } from './ledger.ts';
import { messageHandlers } from './messages.ts';
import { conversations, messageReactions, messages, seats } from './tables.ts';

const purgeHandlers: ProjectionHandlers = {
  MemberDataPurged({ data: { memberId } }, rows) {
    rows.run(sql`
      with emptied as (
        update messages set deleted = true, content = '', client_message_id = null, media_ids = '{}'
        where sender_id = ${memberId} returning id)
      delete from message_reactions where message_id = any(array(select id from emptied))`);
    rows.run(sql`delete from message_reactions where member_id = ${memberId}`);
    rows.run(sql`update conversations set name = null, named_by = null where named_by = ${memberId}`);
  },
};

export const chatProjection: Projection = {
  name: 'chat',
  version: 1,
  tables: [conversations, seats, messages, messageReactions],
  async on(events, tx): Promise<ProjectionHandlers> {
    const ledger = await Ledger.read(events, tx);
    return { ...conversationHandlers(ledger), ...messageHandlers(ledger), ...purgeHandlers };
  },
};
