import { decodeBuffer } from 'encoding-sniffer';
import { Parser } from 'htmlparser2';
import { SECOND } from '../clock.ts';
import { beginningOf } from '../text/beginning.ts';
import type { Outbound } from './outbound.ts';

export interface PageSummary {
  readonly title?: string;
  readonly description?: string;
  readonly image?: Buffer;
}

const TIMEOUT_MS = 8 * SECOND;
/** What describes a page stands in its head. */
const PAGE_BYTES = 512 * 1024;
const IMAGE_BYTES = 5 * 1024 * 1024;

function tagsOf(html: string): Map<string, string> {
  const tags = new Map<string, string>();
  let title: string | undefined;
  new Parser({
    onopentag(tag, { property, name, content }) {
      const key = (property ?? name)?.toLowerCase();
      if (tag === 'meta' && key && content && !tags.has(key)) tags.set(key, content);
      if (tag === 'title') title = '';
    },
    ontext(text) {
      if (title !== undefined) title += text;
    },
    onclosetag(tag) {
      if (tag === 'title' && title && !tags.has('title')) tags.set('title', title);
      title = undefined;
    },
  }).end(html);
  return tags;
}

function oneLine(text = '', most: number): string | undefined {
  return beginningOf(text.replace(/[\s\p{Cc}]+/gu, ' ').trim(), most).toWellFormed() || undefined;
}

/** What a page says of itself. Empty if it cannot be had within the limits. */
export async function summarisePage(outbound: Outbound, address: string): Promise<PageSummary> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const download = (url: string, maxBytes: number) =>
    outbound.get(url, { maxBytes, signal }).catch(() => undefined);
  const page = await download(address, PAGE_BYTES);
  if (!page?.contentType.includes('html')) return {};

  const transportLayerEncodingLabel = /charset="?([\w-]+)/i.exec(page.contentType)?.[1];
  const tags = tagsOf(decodeBuffer(page.body, { transportLayerEncodingLabel, defaultEncoding: 'utf-8' }));
  const tag = (name: string): string | undefined =>
    tags.get(`og:${name}`) ?? tags.get(`twitter:${name}`) ?? tags.get(name);
  const imageUrl = tag('image') && URL.parse(tag('image') ?? '', page.url.href);
  const image = imageUrl ? (await download(imageUrl.href, IMAGE_BYTES))?.body : undefined;
  return {
    title: oneLine(tag('title'), 200),
    description: oneLine(tag('description'), 400),
    image: image && image.length < IMAGE_BYTES ? image : undefined,
  };
}
