import { z } from 'zod';
import { KINDS, STATUSES } from '../domain/media.ts';
import { SECOND } from '../platform/clock.ts';
import { publicUrl } from '../platform/settings.ts';
import type { MediaCard } from '../projections/media/card-queries.ts';
import type { ViewContext } from './context.ts';
import { id } from './fields.ts';

export const SHOWN_VARIANTS = ['display', 'thumbnail'] as const;
export type ShownVariant = (typeof SHOWN_VARIANTS)[number];

/** Stand in an address in place of a member's id. */
export const ANYONE = 'anyone';
export const STAFF = 'staff';

/**
 * An address names whom it was made for, and is held to the audience rule again when it is used.
 * It stays the same for half of its lifetime, so that a browser can cache the file.
 */
export function mediaUrl(
  { view, platform: { settings, signer } }: ViewContext,
  mediaId: string,
  variant: ShownVariant = 'display',
  holder: string = view.viewerId ?? ANYONE,
): string {
  const lifetime = settings.MEDIA_URL_TTL_SECONDS;
  const step = Math.ceil(lifetime / 2);
  const expires = Math.floor(view.now.getTime() / SECOND / step) * step + lifetime;
  const signature = signer.sign('media', mediaId, variant, holder, expires);
  return `${publicUrl(settings)}/media/${mediaId}/${variant}?for=${holder}&expires=${expires}&signature=${signature}`;
}

export const Media = z
  .object({
    id,
    type: z.enum(KINDS),
    status: z.enum(STATUSES),
    url: z.url().nullable().meta({ description: 'Signed and short-lived. Null until the file is ready.' }),
    thumbnailUrl: z.url().nullable(),
    width: z.int().nullable(),
    height: z.int().nullable(),
    durationSeconds: z.number().nullable(),
  })
  .meta({ id: 'Media' });

export function presentMedia(context: ViewContext, card: MediaCard, holder?: string): z.output<typeof Media> {
  const url = (variant: ShownVariant): string | null =>
    card.status === 'Ready' ? mediaUrl(context, card.id, variant, holder) : null;
  return { ...card, url: url('display'), thumbnailUrl: url('thumbnail') };
}

export function presentAllMedia(
  context: ViewContext,
  cards: readonly MediaCard[] | null,
  holder?: string,
): z.output<typeof Media>[] {
  return cards?.map((card) => presentMedia(context, card, holder)) ?? [];
}
