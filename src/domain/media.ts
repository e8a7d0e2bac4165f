import { z } from 'zod';
import { type Aggregate, type EventOf, event, id, notPersonal } from './schema.ts';

export const KINDS = ['image', 'video'] as const;
export type Kind = (typeof KINDS)[number];

export const STATUSES = ['Processing', 'Ready', 'Failed'] as const;
export type Status = (typeof STATUSES)[number];

/** What a file belongs to. One in the `Library` belongs to nothing but its owner. */
const USES = ['Post', 'Story', 'Message', 'Blog', 'Avatar', 'Wallpaper', 'Library'] as const;
export type Use = (typeof USES)[number];

/** The original is never shown to anyone, and is removed once the other two exist. */
export const VARIANTS = ['original', 'display', 'thumbnail'] as const;
export type Variant = (typeof VARIANTS)[number];

export const blobKey = (mediaId: string, variant: Variant): string => `${mediaId}.${variant}`;

export const stream = (mediaId: string): Aggregate<State, Event> => ({
  name: `media-${mediaId}`,
  initial: null,
  evolve,
});

const ids = { mediaId: id, ownerId: id, use: z.enum(USES), itemId: id };
const uploaded = { ...ids, kind: z.enum(KINDS), bytes: z.int(), itemStream: notPersonal.optional() };
const processed = {
  contentType: notPersonal,
  thumbnailType: notPersonal,
  width: z.int(),
  height: z.int(),
  durationSeconds: z.number().optional(),
  processingMs: z.int(),
};
export type Ids = z.output<z.ZodObject<typeof ids>>;
export type Upload = z.output<z.ZodObject<typeof uploaded>>;
export type Result = z.output<z.ZodObject<typeof processed>>;

export const events = {
  MediaUploaded: event({
    summary: 'A file was stored, for an item that is about to be written.',
    facts: uploaded,
  }),
  MediaProcessed: event({ summary: 'A file is ready to be shown.', facts: { ...ids, ...processed } }),
  MediaFailed: event({ summary: 'A file could not be processed.', facts: { ...ids, reason: notPersonal } }),
  MediaDeleted: event({ summary: 'A file was deleted.', facts: ids }),
};
export type Event = EventOf<typeof events>;

export type State = { readonly ids: Ids; readonly kind: Kind; readonly status: Status | 'Deleted' } | null;

const STATUS_AFTER = { MediaProcessed: 'Ready', MediaFailed: 'Failed', MediaDeleted: 'Deleted' } as const;

function evolve(state: State, { type, data }: Event): State {
  if (type !== 'MediaUploaded') return state && { ...state, status: STATUS_AFTER[type] };
  const { mediaId, ownerId, use, itemId, kind } = data;
  return { ids: { mediaId, ownerId, use, itemId }, kind, status: 'Processing' };
}

export function upload(state: State, upload: Upload): Event[] {
  return state ? [] : [{ type: 'MediaUploaded', data: upload }];
}

export function finish(state: State, result: Result): Event[] {
  return state?.status === 'Processing'
    ? [{ type: 'MediaProcessed', data: { ...state.ids, ...result } }]
    : [];
}

export function fail(state: State, reason: string): Event[] {
  return state?.status === 'Processing' ? [{ type: 'MediaFailed', data: { ...state.ids, reason } }] : [];
}

export function remove(state: State): Event[] {
  return state && state.status !== 'Deleted' ? [{ type: 'MediaDeleted', data: state.ids }] : [];
}

/** The files that must exist for media in this state. Any other is an orphan. */
export function variantsKept(state: State): Variant[] {
  if (state?.status === 'Processing') return [...VARIANTS];
  return state?.status === 'Ready' ? ['display', 'thumbnail'] : [];
}
