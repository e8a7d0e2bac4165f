import { DiskBlobStore } from './disk.ts';
import { S3BlobStore, type S3Options } from './s3.ts';
import type { BlobStore } from './store.ts';

/** S3 when it is configured, or else the folder. The S3 client is large, so it loads only when used. */
export async function openBlobStore(options: {
  readonly folder: string;
  readonly s3?: S3Options;
}): Promise<BlobStore> {
  if (!options.s3) return new DiskBlobStore(options);
  // Kith pins the client, so its notice about later releases is of no use, and would break a log of JSON lines.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  return new S3BlobStore(await import('@aws-sdk/client-s3'), options.s3);
}
