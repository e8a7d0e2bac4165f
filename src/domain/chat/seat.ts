import { z } from 'zod';
import { type Aggregate, type EventOf, event, id } from '../schema.ts';

/** How far one member has read in one conversation. */
export const readStream = ({ conversationId, memberId }: Ids): Aggregate<number, Read> => ({
  name: `conversationRead-${conversationId}_${memberId}`,
  initial: 0,
  evolve: (_sequence, { data }) => data.sequence,
  lastEventSuffices: true,
});

/** Whether they have muted it. */
export const muteStream = ({ conversationId, memberId }: Ids): Aggregate<boolean, MuteChanged> => ({
  name: `conversationMute-${conversationId}_${memberId}`,
  initial: false,
  evolve: (_isMuted, { data }) => data.isMuted,
  lastEventSuffices: true,
});

const ids = { conversationId: id, memberId: id };
export type Ids = z.output<z.ZodObject<typeof ids>>;

export const events = {
  ConversationRead: event({
    summary: 'A member has read a conversation up to the message numbered `sequence`.',
    facts: { ...ids, sequence: z.int() },
  }),
  ConversationMuteChanged: event({
    summary: 'A member muted or unmuted a conversation.',
    facts: { ...ids, isMuted: z.boolean() },
  }),
};
type Read = EventOf<Pick<typeof events, 'ConversationRead'>>;
type MuteChanged = EventOf<Pick<typeof events, 'ConversationMuteChanged'>>;

/** The mark only moves forward, so two devices cannot undo each other. */
export function read(readSoFar: number, ids: Ids, sequence: number): Read[] {
  return sequence > readSoFar ? [{ type: 'ConversationRead', data: { ...ids, sequence } }] : [];
}

export function mute(current: boolean, ids: Ids, isMuted: boolean): MuteChanged[] {
  return current === isMuted ? [] : [{ type: 'ConversationMuteChanged', data: { ...ids, isMuted } }];
}
