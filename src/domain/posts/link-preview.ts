import { z } from 'zod';
import { type Aggregate, type EventOf, event, id, itemKey } from '../schema.ts';

/** Each post has a copy of its preview under its own key, so that an address goes when the last post with it does. */
export const stream = (postId: string): Aggregate<null, Event> => ({
  name: `linkPreview-${postId}`,
  initial: null,
  evolve: () => null,
  lastEventSuffices: true,
});

const page = { url: z.string(), title: z.string().optional(), description: z.string().optional() };
export type Preview = z.output<z.ZodObject<typeof page>> & { imageId?: string };

export const events = {
  LinkPreviewed: event({
    summary: "A post's first link was looked at, or taken out. If it has no title, there is nothing to show.",
    facts: { postId: id, authorId: id, imageId: id.optional() },
    personal: { fields: page, key: ({ postId, authorId }) => itemKey(postId, authorId) },
  }),
};
export type Event = EventOf<typeof events>;

/** Punctuation at its end belongs to the sentence, and so does a closing bracket that it did not open. */
const LINK = /\bhttps?:\/\/(?:[^\s<>"()，。]|\([^\s<>"()]*\)){1,2000}(?<![.,;:!?'’”\]])/i;

export const firstLinkIn = (text = ''): string | undefined => LINK.exec(text)?.[0];
