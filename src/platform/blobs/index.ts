import { DiskBlobStore } from './disk.ts';
import { S3BlobStore, type S3Options } from './s3.ts';
import type { BlobStore } from './store.ts';

/** S3 when it is configured, or else the folder. The S3 client is large, so it loads only when used. */
export async function openBlobStore(options: {
  readonly folder: string;
  readonly s3?: S3Options;
}): Promise<BlobStore> {
  if (!options.s3) return new DiskBlobStore(options);
  return new S3BlobStore(await import('@aws-sdk/client-s3'), options.s3);
}
