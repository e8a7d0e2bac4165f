import type { Readable } from 'node:stream';
import type * as Sdk from '@aws-sdk/client-s3';
import { Unavailable } from '../errors.ts';
import { withBytesOf } from './source.ts';
import {
  type BlobContent,
  type BlobEntry,
  type BlobSource,
  type BlobStore,
  type ByteRange,
  checkedKey,
  isKey,
  RangeNotSatisfiable,
  spanOf,
} from './store.ts';

export interface S3Options {
  /** Left out for Amazon's own. */
  readonly endpoint?: string;
  readonly region: string;
  /** It must exist, and be Kith's alone: whatever it holds is listed as a blob. */
  readonly bucket: string;
  readonly accessKeyId: string;
  readonly secretAccessKey: string;
  /** Names the bucket in the path rather than in the host. */
  readonly forcePathStyle: boolean;
}

/** Wrong keys and a missing bucket count too: once the operator mends them, the same call succeeds. */
function unavailable(error: unknown): Unavailable {
  return new Unavailable(`The S3 store failed. ${String(error)}`, { cause: error });
}

function ignore(): void {}

function rangeHeader(range: ByteRange): string {
  return 'last' in range ? `bytes=-${range.last}` : `bytes=${range.start}-${range.end ?? ''}`;
}

function isNamed(error: unknown, name: string): boolean {
  return error instanceof Error && error.name === name;
}

/** Some stores have no versions, and a key need not be allowed to list them. */
function isNotOffered(error: unknown): boolean {
  return [400, 403, 405, 501].includes(
    (error as Partial<Sdk.S3ServiceException>).$metadata?.httpStatusCode ?? 0,
  );
}

export class S3BlobStore implements BlobStore {
  readonly #sdk: typeof Sdk;
  readonly #client: Sdk.S3Client;
  readonly #bucket: string;

  constructor(
    sdk: typeof Sdk,
    { endpoint, region, bucket, accessKeyId, secretAccessKey, forcePathStyle }: S3Options,
  ) {
    // Each viewer of a video holds a connection, so the default of 50 would soon queue everyone else.
    const agent = { keepAlive: true, maxSockets: 1024 };
    this.#sdk = sdk;
    this.#bucket = bucket;
    this.#client = new sdk.S3Client({
      endpoint,
      region,
      forcePathStyle,
      credentials: { accessKeyId, secretAccessKey },
      // Failures are thrown; left alone, the client would also print some to the console.
      logger: { debug: ignore, info: ignore, warn: ignore, error: ignore },
      // Many compatible stores do not understand trailing checksums.
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
      requestHandler: { connectionTimeout: 5000, socketTimeout: 60_000, httpAgent: agent, httpsAgent: agent },
    });
  }

  put(key: string, source: BlobSource): Promise<void> {
    return withBytesOf(source, async (bytes, size) => {
      const command = new this.#sdk.PutObjectCommand({
        ...this.#address(key),
        Body: bytes,
        ContentLength: size,
      });
      // The client does not watch the body, and would wait for the rest of one that has failed.
      const sourceFailed = new AbortController();
      bytes.once('error', (error) => sourceFailed.abort(error));
      await this.#client.send(command, { abortSignal: sourceFailed.signal }).catch((error: unknown) => {
        sourceFailed.signal.throwIfAborted();
        throw unavailable(error);
      });
    });
  }

  async read(key: string, range?: ByteRange): Promise<BlobContent | undefined> {
    const command = new this.#sdk.GetObjectCommand({
      ...this.#address(key),
      Range: range && rangeHeader(range),
    });
    const answer = await this.#client.send(command).catch((error: unknown) => {
      if (isNamed(error, 'NoSuchKey')) return undefined;
      if (isNamed(error, 'InvalidRange')) return this.#refuseRange(key);
      throw unavailable(error);
    });
    if (!answer) return undefined;
    const stream = answer.Body as Readable;
    const size = Number(answer.ContentRange?.split('/')[1] ?? answer.ContentLength);
    try {
      return { stream, size, ...spanOf(range, size) };
    } catch (error) {
      stream.destroy();
      throw error;
    }
  }

  /** In a versioned bucket, a plain delete only hides the file behind a marker. */
  async remove(key: string): Promise<void> {
    const deleted = await this.#delete(key);
    const versions: Sdk.ObjectVersion[] = [];
    try {
      for await (const { Versions = [], DeleteMarkers = [] } of this.#versionPages(key)) {
        versions.push(...[...Versions, ...DeleteMarkers].filter(({ Key }) => Key === key));
      }
    } catch (error) {
      if (!isNotOffered(error)) throw unavailable(error);
      if (deleted?.DeleteMarker)
        throw new Unavailable(
          'The S3 bucket keeps versions, so its key needs s3:ListBucketVersions and s3:DeleteObjectVersion.',
        );
    }
    // The marker goes last, so that no older version shows meanwhile.
    versions.sort((a, b) => Number(a.IsLatest ?? false) - Number(b.IsLatest ?? false));
    for (const { VersionId } of versions) await this.#delete(key, VersionId);
  }

  async *list({ withRemains = false } = {}): AsyncGenerator<BlobEntry> {
    try {
      for await (const page of this.#sdk.paginateListObjectsV2(
        { client: this.#client },
        { Bucket: this.#bucket },
      )) {
        for (const { Key: key, Size: size = 0, LastModified: modifiedAt } of page.Contents ?? []) {
          if (key && isKey(key) && modifiedAt) yield { key, size, modifiedAt };
        }
      }
    } catch (error) {
      throw unavailable(error);
    }
    if (withRemains) yield* this.#hidden();
  }

  async stop(): Promise<void> {
    this.#client.destroy();
  }

  #address(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.#bucket, Key: checkedKey(key) };
  }

  #delete(key: string, VersionId?: string): Promise<Sdk.DeleteObjectOutput | undefined> {
    return this.#client
      .send(new this.#sdk.DeleteObjectCommand({ ...this.#address(key), VersionId }))
      .catch((error: unknown) => {
        if (isNamed(error, 'NoSuchKey') || isNamed(error, 'NoSuchVersion')) return undefined;
        throw unavailable(error);
      });
  }

  async *#versionPages(Prefix?: string): AsyncGenerator<Sdk.ListObjectVersionsOutput> {
    let page: Sdk.ListObjectVersionsOutput | undefined;
    do {
      const after = { KeyMarker: page?.NextKeyMarker, VersionIdMarker: page?.NextVersionIdMarker };
      page = await this.#client.send(
        new this.#sdk.ListObjectVersionsCommand({ Bucket: this.#bucket, Prefix, ...after }),
      );
      yield page;
    } while (page.IsTruncated && page.NextKeyMarker);
  }

  async *#hidden(): AsyncGenerator<BlobEntry> {
    try {
      for await (const { DeleteMarkers = [] } of this.#versionPages()) {
        for (const { Key: key, IsLatest, LastModified: modifiedAt } of DeleteMarkers) {
          if (IsLatest && key && isKey(key) && modifiedAt) yield { key, size: 0, modifiedAt };
        }
      }
    } catch (error) {
      if (!isNotOffered(error)) throw unavailable(error);
    }
  }

  /** The store's own refusal does not give the size, which an HTTP 416 must. */
  async #refuseRange(key: string): Promise<undefined> {
    const head = await this.#client
      .send(new this.#sdk.HeadObjectCommand(this.#address(key)))
      .catch((error: unknown) => {
        if (!isNamed(error, 'NotFound')) throw unavailable(error);
      });
    if (head) throw new RangeNotSatisfiable(head.ContentLength ?? 0);
  }
}
