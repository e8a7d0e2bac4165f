import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import { conversationHandlers } from './conversations.ts';
import { messageHandlers } from './messages.ts';
import { Sequences } from './sequences.ts';
import { conversations, messageReactions, messages, seats } from './tables.ts';

export const chatProjection: Projection = {
  name: 'chat',
  version: 1,
  tables: [conversations, seats, messages, messageReactions],
  async on(events, tx): Promise<ProjectionHandlers[]> {
    const sequences = await Sequences.read(events, tx);
    return [conversationHandlers(sequences), messageHandlers(sequences)];
  },
};
