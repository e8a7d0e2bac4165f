import { Readable } from 'node:stream';
import { OperatorError } from '../errors.ts';
import { newId } from '../ids.ts';
import { type Queryable, sql } from '../postgres/database.ts';
import { type BlobStore, UNLISTED } from './store.ts';

/**
 * The first process to start leaves a file in its media store, and every later one must find it there.
 * One that looked elsewhere would take each file for gone, and so neither erase it nor back it up.
 */
export async function bindMediaStore(db: Queryable, blobs: BlobStore): Promise<void> {
  if (await checkMediaStore(db, blobs)) return;
  const marker = `${UNLISTED}store-${newId()}`;
  await blobs.put(marker, { stream: Readable.from([Buffer.from(marker)]), size: marker.length });
  await db.query(sql`insert into media_store values (${marker})`);
}

/** Throws if it is the wrong store. False if none has been bound yet. */
export async function checkMediaStore(db: Queryable, blobs: BlobStore): Promise<boolean> {
  const [bound] = await db.query<{ marker: string }>(sql`select marker from media_store`);
  if (!bound) return false;
  const file = await blobs.read(bound.marker);
  file?.stream.destroy();
  if (file) return true;
  throw new OperatorError(
    `This is not the media store that the database has been used with: it lacks the file ${bound.marker}. ` +
      'Every process needs the same S3_BUCKET, or else one DATA_DIR/media folder that all share. ' +
      'To move the media, copy all of it. If it is lost for good, run "delete from kith.media_store" in the database.',
  );
}
