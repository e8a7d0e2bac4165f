import { z } from 'zod';
import { writing } from './moderation/targets.ts';
import { notFound } from './refusal.ts';
import { type Aggregate, type EventOf, event, id, itemKey, notPersonal } from './schema.ts';

export const KINDS = ['image', 'video', 'audio', 'document'] as const;
export type Kind = (typeof KINDS)[number];

/** The other kinds are for chat alone. */
export const isVisual = (kind: Kind): kind is 'image' | 'video' => kind === 'image' || kind === 'video';

export const STATUSES = ['Processing', 'Ready', 'Failed'] as const;
export type Status = (typeof STATUSES)[number];

/** What a file belongs to. `Library` is an upload that is not yet attached to anything. */
const USES = [
  'Post',
  'LinkPreview',
  'Comment',
  'Group',
  'Event',
  'Story',
  'Message',
  'Blog',
  'Avatar',
  'Wallpaper',
  'Library',
  'Evidence',
] as const;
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
  thumbnailType: notPersonal.optional(),
  width: z.int().optional(),
  height: z.int().optional(),
  durationSeconds: z.number().optional(),
  processingMs: z.int(),
};
const key = ({ mediaId, ownerId }: Ids) => itemKey(mediaId, ownerId);
export type Ids = z.output<z.ZodObject<typeof ids>>;
export type Upload = z.output<z.ZodObject<typeof uploaded>> & { fileName?: string };
export type Result = z.output<z.ZodObject<typeof processed>> & { blurhash?: string };
/** The item that files are for. */
export type Holder = Pick<Upload, 'use' | 'itemId' | 'itemStream'>;

export const events = {
  MediaUploaded: event({
    summary: 'A file was stored, for an item that is about to be written.',
    facts: uploaded,
    personal: { fields: { fileName: z.string() }, key },
  }),
  MediaAttached: event({
    summary: 'An earlier upload was given to an item that is about to be written.',
    facts: { ...ids, itemStream: notPersonal.optional() },
  }),
  MediaDescribed: event({
    summary: 'A file was given a description for those who cannot see it.',
    facts: ids,
    personal: { fields: { altText: z.string() }, key },
    forOthers: ({ ownerId, altText }) => writing('Member', ownerId, ownerId, { altText }),
  }),
  MediaProcessed: event({
    summary: 'A file is ready to be shown.',
    facts: { ...ids, ...processed },
    personal: { fields: { blurhash: z.string() }, key },
  }),
  MediaFailed: event({ summary: 'A file could not be processed.', facts: { ...ids, reason: notPersonal } }),
  MediaDeleted: event({ summary: 'A file was deleted.', facts: ids, erases: ({ mediaId }) => [mediaId] }),
};
export type Event = EventOf<typeof events>;

export type State = {
  readonly ids: Ids;
  readonly kind: Kind;
  readonly itemStream?: string;
  readonly altText?: string;
  readonly status: Status | 'Deleted';
} | null;

const STATUS_AFTER = { MediaProcessed: 'Ready', MediaFailed: 'Failed', MediaDeleted: 'Deleted' } as const;

function evolve(state: State, { type, data }: Event): State {
  const { mediaId, ownerId, use, itemId } = data;
  const ids = { mediaId, ownerId, use, itemId };
  if (type === 'MediaUploaded')
    return { ids, kind: data.kind, itemStream: data.itemStream, status: 'Processing' };
  if (type === 'MediaAttached') return state && { ...state, ids, itemStream: data.itemStream };
  if (type === 'MediaDescribed') return state && { ...state, altText: data.altText };
  return state && { ...state, status: STATUS_AFTER[type] };
}

export function upload(state: State, upload: Upload): Event[] {
  return state ? [] : [{ type: 'MediaUploaded', data: upload }];
}

export function attach(state: State, holder: Holder): Event[] {
  if (!state || state.status === 'Deleted') throw notFound('Media');
  return state.ids.itemId === holder.itemId
    ? []
    : [{ type: 'MediaAttached', data: { ...state.ids, ...holder } }];
}

export function describe(state: State, altText: string): Event[] {
  if (!state || state.status === 'Deleted') throw notFound('Media');
  return altText === (state.altText ?? '')
    ? []
    : [{ type: 'MediaDescribed', data: { ...state.ids, altText } }];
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

/** The files that may exist for media in this state. Any other is an orphan. */
export function variantsKept(state: State): Variant[] {
  if (state?.status === 'Processing') return [...VARIANTS];
  return state?.status === 'Ready' ? ['display', 'thumbnail'] : [];
}
