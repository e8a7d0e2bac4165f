import { z } from 'zod';
import { isVisual, KINDS, STATUSES } from '../domain/media.ts';
import { DAY, SECOND } from '../platform/clock.ts';
import { publicUrl, type Settings } from '../platform/settings.ts';
import type { MediaCard } from '../projections/media/card-queries.ts';
import type { ViewContext } from './context.ts';
import { guids, id } from './fields.ts';

export const SHOWN_VARIANTS = ['display', 'thumbnail'] as const;
export type ShownVariant = (typeof SHOWN_VARIANTS)[number];

/** Stand in an address in place of a member's id. */
export const ANYONE = 'anyone';
export const STAFF = 'staff';

/** A public file's address stays the same for a day. */
const PUBLIC_LIFETIME_SECONDS = (2 * DAY) / SECOND;

export interface AddressOptions {
  readonly holder?: string;
  /** Anyone may see the file. The address lasts long, but only while that is so. */
  readonly isPublic?: boolean;
}

export const purposeOfSignature = (isPublic: boolean): string => (isPublic ? 'public media' : 'media');

/**
 * An address names whom it was made for, and is held to the audience rule again when it is used.
 * It stays the same for half of its lifetime, so that a browser can cache the file.
 */
export function mediaUrl(
  { view, platform: { settings, signer } }: ViewContext,
  mediaId: string,
  variant: ShownVariant = 'display',
  { holder = view.viewerId ?? ANYONE, isPublic = false }: AddressOptions = {},
): string {
  const lifetime = Math.max(settings.MEDIA_URL_TTL_SECONDS, isPublic ? PUBLIC_LIFETIME_SECONDS : 0);
  const step = Math.ceil(lifetime / 2);
  const expires = Math.floor(view.now.getTime() / SECOND / step) * step + lifetime;
  const signature = signer.sign(purposeOfSignature(isPublic), mediaId, variant, holder, expires);
  const query = `for=${holder}${isPublic ? '&public=true' : ''}&expires=${expires}&signature=${signature}`;
  return `${publicUrl(settings)}/media/${mediaId}/${variant}?${query}`;
}

export const mediaIds = ({ MAX_FILES }: Settings): z.ZodType<string[] | undefined> =>
  guids(MAX_FILES).optional().meta({ description: "The caller's uploads from `POST /api/media`." });

export const Media = z
  .object({
    id,
    type: z.enum(KINDS),
    status: z.enum(STATUSES),
    url: z.url().nullable().meta({ description: 'Signed, and it expires. Null until the file is ready.' }),
    thumbnailUrl: z.url().nullable(),
    width: z.int().nullable(),
    height: z.int().nullable(),
    durationSeconds: z.number().nullable(),
    altText: z.string().nullable(),
    blurhash: z.string().nullable(),
    fileName: z.string().nullable().meta({ description: 'Of a document.' }),
    bytes: z.int().nullable().meta({ description: 'Of a document.' }),
  })
  .meta({ id: 'Media' });

export function presentMedia(
  context: ViewContext,
  card: MediaCard,
  options?: AddressOptions,
): z.output<typeof Media> {
  const url = (variant: ShownVariant): string | null =>
    card.status === 'Ready' ? mediaUrl(context, card.id, variant, options) : null;
  return { ...card, url: url('display'), thumbnailUrl: isVisual(card.type) ? url('thumbnail') : null };
}

export function presentAllMedia(
  context: ViewContext,
  cards: readonly MediaCard[] | null,
  options?: AddressOptions,
): z.output<typeof Media>[] {
  return cards?.map((card) => presentMedia(context, card, options)) ?? [];
}

export const coverFields = { cover: Media.nullable(), coverUrl: z.url().nullable() };

export function presentCover(
  context: ViewContext,
  cards: readonly MediaCard[] | null,
): z.output<z.ZodObject<typeof coverFields>> {
  const [cover = null] = presentAllMedia(context, cards);
  return { cover, coverUrl: cover?.url ?? null };
}
