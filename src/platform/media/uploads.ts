import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { prepareScratch } from '../disk/scratch.ts';
import { UnreadableMedia, UploadRefused } from './errors.ts';
import { MAX_PARTS, type PartHandlers, readParts } from './multipart.ts';
import { type SpooledFile, type SpoolOptions, spool } from './spool.ts';

export interface UploadOptions extends SpoolOptions {
  /** Where files wait. It is made, owner-only, when the first one comes. */
  readonly folder: string;
  /** Empty for a form that takes only text. */
  readonly fileFields: readonly string[];
  readonly maxFiles: number;
  readonly maxFileBytes: number;
  /** Of all text fields together, names included. */
  readonly maxFieldBytes: number;
}

export type UploadedFile = SpooledFile & { readonly field: string; readonly name?: string };

export interface Upload {
  /** A name that came more than once gives an array. */
  readonly fields: Readonly<Record<string, string | string[]>>;
  /** In the order sent. */
  readonly files: readonly UploadedFile[];
  /** Removes the files. Call it when done with them, whatever the outcome. */
  discard(): Promise<void>;
}

// A generous allowance for boundaries and part headers.
const FRAMING_BYTES = MAX_PARTS * 1024;

function amount(bytes: number): string {
  const megabytes = [bytes / 2 ** 20, bytes / 1e6].find(Number.isInteger);
  return megabytes ? `${megabytes} MB` : `${bytes} bytes`;
}

class Form implements PartHandlers {
  readonly fields = new Map<string, string | string[]>();
  readonly files: UploadedFile[] = [];
  readonly #paths: string[] = [];
  readonly #options: UploadOptions;
  readonly #announcedBytes: number;
  #fieldBytes = 0;

  constructor(options: UploadOptions, announcedBytes: number) {
    this.#options = options;
    this.#announcedBytes = announcedBytes;
  }

  field(name: string, value: string, isTruncated: boolean): void {
    const { maxFieldBytes } = this.#options;
    if (this.#takesFiles(name)) {
      if (value === '') return;
      throw new UploadRefused(name, 'This field takes a file, but text was sent.');
    }
    this.#fieldBytes += Buffer.byteLength(name) + Buffer.byteLength(value);
    if (isTruncated || this.#fieldBytes > maxFieldBytes) {
      throw new UploadRefused(name, `The form's text is too long: the limit is ${amount(maxFieldBytes)}.`);
    }
    const earlier = this.fields.get(name);
    this.fields.set(name, earlier === undefined ? value : [earlier, value].flat());
  }

  async file(field: string, chunks: AsyncIterable<Buffer>, filename: string | undefined): Promise<void> {
    const path = join(this.#options.folder, randomUUID());
    try {
      const file = await spool(this.#withinLimits(field, chunks, path), path, this.#options);
      if (file) this.files.push({ ...file, field, name: filename });
      // With no name either, it is what a browser sends for "no file chosen".
      else if (filename) throw new UploadRefused(field, 'The file is empty.');
    } catch (error) {
      throw error instanceof UnreadableMedia ? new UploadRefused(field, error.message) : error;
    }
  }

  async discard(): Promise<void> {
    await Promise.all(this.#paths.map((path) => rm(path, { force: true })));
  }

  async *#withinLimits(field: string, chunks: AsyncIterable<Buffer>, path: string): AsyncGenerator<Buffer> {
    const { folder, maxFileBytes } = this.#options;
    let size = 0;
    for await (const chunk of chunks) {
      if (size === 0) {
        this.#admit(field);
        if (this.#paths.length === 0) await prepareScratch(folder);
        this.#paths.push(path);
      }
      size += chunk.length;
      if (size > maxFileBytes) {
        throw new UploadRefused(field, `The file is too large: the limit is ${amount(maxFileBytes)}.`);
      }
      yield chunk;
    }
  }

  #takesFiles(name: string): boolean {
    return this.#options.fileFields.some((field) => field.toLowerCase() === name.toLowerCase());
  }

  #admit(field: string): void {
    const { fileFields, maxFiles, maxFileBytes, maxFieldBytes } = this.#options;
    if (!this.#takesFiles(field)) {
      const advice = fileFields.length > 0 ? `Use ${fileFields.join(' or ')}.` : 'This form takes only text.';
      throw new UploadRefused(field, `A file is not expected in this field. ${advice}`);
    }
    if (this.files.length >= maxFiles) {
      throw new UploadRefused(field, `Too many files: the limit is ${maxFiles}.`);
    }
    if (this.#announcedBytes > maxFiles * maxFileBytes + maxFieldBytes + FRAMING_BYTES) {
      const limit = `${maxFiles === 1 ? 'one file' : `${maxFiles} files`} of ${amount(maxFileBytes)}`;
      throw new UploadRefused(field, `The upload is too large: the limit is ${limit}.`);
    }
  }
}

/** Reads a multipart form, its files straight to disk. If it throws, no file is left behind. */
export async function receiveUpload(request: IncomingMessage, options: UploadOptions): Promise<Upload> {
  const form = new Form(options, Number(request.headers['content-length'] ?? 0));
  try {
    await readParts(request, options.maxFieldBytes, form);
  } catch (error) {
    await form.discard();
    throw error;
  }
  return { fields: Object.fromEntries(form.fields), files: form.files, discard: () => form.discard() };
}
