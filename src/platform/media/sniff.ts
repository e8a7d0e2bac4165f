import { fileTypeFromBuffer } from 'file-type';
import { UnreadableMedia } from './errors.ts';

export type MediaType =
  | { readonly kind: 'image'; readonly contentType: `image/${'jpeg' | 'png' | 'gif' | 'webp'}` }
  | { readonly kind: 'video'; readonly contentType: `video/${'mp4' | 'webm' | 'quicktime'}` };

/** How much of a file's beginning tells its type. */
export const SNIFF_BYTES = 4100;

const PNG: MediaType = { kind: 'image', contentType: 'image/png' };
const MP4: MediaType = { kind: 'video', contentType: 'video/mp4' };

const BY_EXTENSION: Readonly<Record<string, MediaType>> = {
  jpg: { kind: 'image', contentType: 'image/jpeg' },
  png: PNG,
  apng: PNG,
  gif: { kind: 'image', contentType: 'image/gif' },
  webp: { kind: 'image', contentType: 'image/webp' },
  mp4: MP4,
  // Some phones and editors put these brands in files that they call MP4.
  m4v: MP4,
  '3gp': MP4,
  webm: { kind: 'video', contentType: 'video/webm' },
  mov: { kind: 'video', contentType: 'video/quicktime' },
};

/** The type of a file that begins with these bytes. Its name and declared type are not to be trusted. */
export async function sniff(head: Buffer): Promise<MediaType> {
  const extension = (await fileTypeFromBuffer(head).catch(() => undefined))?.ext;
  const type = extension && BY_EXTENSION[extension];
  if (type) return type;
  const what = extension ? `${extension.toUpperCase()} files are` : 'This type of file is';
  throw new UnreadableMedia(
    `${what} not supported. Send a JPEG, PNG, GIF or WebP image, or an MP4, WebM or MOV video.`,
  );
}
