import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { actingAs, type Command } from '../../commands/engine/command.ts';
import { execute } from '../../commands/engine/execute.ts';
import { wordListsOf } from '../../commands/engine/word-lists.ts';
import { discardMedia, storeMedia } from '../../commands/media.ts';
import type { Recorded } from '../../domain/events.ts';
import { blobKey } from '../../domain/media.ts';
import { createListMatcher } from '../../domain/moderation/text-scoring/index.ts';
import * as LinkPreview from '../../domain/posts/link-preview.ts';
import { withWorkFolder } from '../../platform/disk/scratch.ts';
import type { PageSummary } from '../../platform/http/page-summary.ts';
import { SNIFF_BYTES, sniff } from '../../platform/media/sniff.ts';
import { job } from '../../platform/queue/queue.ts';
import { findLinkSource, findPreviewOf } from '../../projections/posts/link-queries.ts';
import type { Services } from '../../services.ts';
import type { Reactor, ReactorCommand } from '../engine/reactor.ts';
import type { Job } from '../engine/worker.ts';
import { assess, scoreImage } from '../moderation/assess.ts';

/** From another post with the same address, or else from the address itself. */
async function summaryOf({ db, blobs, outbound }: Services, url: string): Promise<PageSummary> {
  const known = await findPreviewOf(db, url);
  if (!known) return (await import('../../platform/http/page-summary.ts')).summarisePage(outbound, url);
  const { title, description, imageId } = known;
  const blob =
    imageId &&
    ((await blobs.read(blobKey(imageId, 'original'))) ?? (await blobs.read(blobKey(imageId, 'display'))));
  return { title, description, image: blob ? await buffer(blob.stream) : undefined };
}

/** The page can say anything, and is shown under the member's name. */
async function isFitToShow(services: Services, { title, description }: PageSummary): Promise<boolean> {
  const text = [title, description].filter(Boolean).join('\n');
  if (services.settings.ContentModeration__Enabled)
    return (await assess(services, { text, media: [] })).severity !== 'high';
  return !createListMatcher(wordListsOf(services.settings))(text).includes('reject-list');
}

async function isFitImage(services: Services, path: string): Promise<boolean> {
  const { ContentModeration__Enabled, ContentModeration__HighThreshold } = services.settings;
  if (!ContentModeration__Enabled) return true;
  const findings = await scoreImage(services, path).catch(() => undefined);
  return findings?.every(({ score }) => score < ContentModeration__HighThreshold) ?? false;
}

/** Readers get the picture from Kith, so the other site learns nothing of them. */
async function storeImage(
  command: Command,
  postId: string,
  image: Buffer | undefined,
): Promise<string | undefined> {
  const type = image && (await sniff(image.subarray(0, SNIFF_BYTES), true));
  if (!image || type?.kind !== 'image') return undefined;
  return withWorkFolder(command.services.settings, async (folder) => {
    const file = { path: join(folder, 'image'), kind: type.kind, size: image.length };
    await writeFile(file.path, image, { mode: 0o600 });
    if (!(await isFitImage(command.services, file.path))) return undefined;
    const holder = {
      use: 'LinkPreview',
      itemId: postId,
      itemStream: LinkPreview.stream(postId).name,
    } as const;
    return (await storeMedia(command, [file], holder))[0];
  });
}

export const previewLink: Job<{ postId: string; authorId: string }> = {
  name: 'preview-link',
  lane: 'link-previews',
  whose: ({ authorId }) => authorId,
  onRestore: 'drop',
  maxAttempts: 3,
  async run(ids, own) {
    const command = actingAs(own, ids.authorId);
    const { db, mutex } = command.services;
    const { postId } = ids;
    const { caption, preview: before } = (await findLinkSource(db, { postId })) ?? {};
    const url = LinkPreview.firstLinkIn(caption) ?? '';
    if (url === (before?.url ?? '')) return;

    const imageId = await mutex.run(`link ${url || postId}`, async () => {
      const page = url ? await summaryOf(command.services, url) : {};
      const { image, ...words }: PageSummary = (await isFitToShow(command.services, page)) ? page : {};
      const data = { ...ids, url, ...words, imageId: await storeImage(command, postId, image) };
      await execute(command, LinkPreview.stream(postId), () => [{ type: 'LinkPreviewed' as const, data }]);
      return data.imageId;
    });
    const isDeleted = !(await findLinkSource(db, { postId }));
    for (const unused of [before?.imageId, isDeleted && imageId])
      if (unused) await discardMedia(command, unused);
  },
};

/** An edit that takes the link out takes its preview and picture too. */
async function onWritten(
  { type, data: { postId, authorId, caption } }: Recorded<'PostCreated' | 'PostEdited'>,
  { services, enqueue }: ReactorCommand,
): Promise<void> {
  const isDue = LinkPreview.firstLinkIn(caption)
    ? services.settings.LINK_PREVIEWS
    : type === 'PostEdited' && (await findLinkSource(services.db, { postId }))?.preview?.url;
  if (isDue) enqueue(job(previewLink, { postId, authorId }));
}

export const linkPreviewReactor: Reactor = {
  name: 'link-previews',
  on: [{ PostCreated: onWritten, PostEdited: onWritten }],
};
