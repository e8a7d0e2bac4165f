import { fileTypeFromBuffer } from 'file-type';
import { UnreadableMedia } from './errors.ts';

export interface MediaType {
  readonly kind: 'image' | 'video' | 'audio' | 'document';
  readonly contentType: string;
}

/** How much of a file's beginning tells its type. */
export const SNIFF_BYTES = 4100;

const EXTENSIONS = {
  image: ['jpg', 'png', 'apng', 'gif', 'webp', 'heic', 'avif'],
  // Some phones and editors put the last two brands in files that they call MP4.
  video: ['mp4', 'webm', 'mov', 'm4v', '3gp'],
  audio: ['m4a', 'mp3', 'aac', 'ogg', 'oga', 'opus', 'wav', 'flac', 'amr'],
} as const;

const DOCUMENT: MediaType = { kind: 'document', contentType: 'application/octet-stream' };

export function unsupported(what: string): UnreadableMedia {
  return new UnreadableMedia(
    `${what} not supported here. Send a JPEG, PNG, GIF, WebP, HEIC or AVIF image, or an MP4, WebM or MOV video.`,
  );
}

/** The type of a file that begins with these bytes. Its name and declared type are not to be trusted. */
export async function sniff(head: Buffer, takesAnyKind: boolean): Promise<MediaType> {
  const { ext = '', mime = '' } = (await fileTypeFromBuffer(head).catch(() => undefined)) ?? {};
  const kind = (['image', 'video', 'audio'] as const).find((each) =>
    EXTENSIONS[each].some((known) => known === ext),
  );
  if (kind && (takesAnyKind || kind !== 'audio')) return { kind, contentType: mime };
  if (takesAnyKind) return DOCUMENT;
  throw unsupported(ext ? `${ext.toUpperCase()} files are` : 'This type of file is');
}
