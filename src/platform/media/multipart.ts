import type { IncomingMessage } from 'node:http';
import { finished as onFinished, type Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import busboy, { type Busboy } from 'busboy';
import { UploadRefused } from './errors.ts';

export const MAX_PARTS = 1000;
const LINGER_MS = 5000;

/** A handler that throws ends the form. */
export interface PartHandlers {
  field(name: string, value: string, isTruncated: boolean): void;
  file(name: string, chunks: AsyncIterable<Buffer>, filename: string | undefined): Promise<void>;
}

const malformed = (): UploadRefused => new UploadRefused('body', 'The form is malformed or cut off.');

function parserFor({ headers }: IncomingMessage, maxFieldBytes: number): Busboy {
  // busboy stops on reaching a limit, not on passing it.
  const limits = { fieldSize: maxFieldBytes + 1, parts: MAX_PARTS + 1 };
  try {
    if (/^multipart\//i.test(headers['content-type'] ?? '')) {
      return busboy({ headers, limits, defParamCharset: 'utf8' });
    }
  } catch {
    // The type has no boundary.
  }
  throw new UploadRefused('body', 'Send the form as multipart/form-data, with a boundary.');
}

/** Throws the rest of a request away, since many clients read no answer until they have sent it all. */
async function drain(request: IncomingMessage): Promise<void> {
  request.unpipe().resume();
  // Such a connection closes with the answer, and closing on unread bytes resets it: the answer is lost.
  const closesAfterAnswer = request.httpVersion === '1.0' || /close/i.test(request.headers.connection ?? '');
  if (closesAfterAnswer) await finished(request, { signal: AbortSignal.timeout(LINGER_MS) }).catch(() => {});
}

/**
 * Feeds a form's parts to the handlers, one file at a time. It settles once no handler is running, and leaves
 * the connection fit for an answer. A text field longer than `maxFieldBytes` is truncated.
 */
export async function readParts(
  request: IncomingMessage,
  maxFieldBytes: number,
  handlers: PartHandlers,
): Promise<void> {
  const parser = parserFor(request, maxFieldBytes);
  let failure: unknown;
  let files = Promise.resolve();

  function fail(error: unknown): void {
    failure ??= error;
    request.unpipe(parser);
    // busboy cannot be destroyed from inside its own events.
    process.nextTick(() => parser.destroy());
  }

  // busboy's types hide that a part may lack a name, and that an unknown charset gives no value.
  parser.on('field', (name: string | undefined, value: string | undefined, { valueTruncated }) => {
    try {
      if (name === undefined || value === undefined) throw malformed();
      handlers.field(name, value, valueTruncated);
    } catch (error) {
      fail(error);
    }
  });
  parser.on('file', (name: string | undefined, stream: Readable, { filename }) => {
    stream.on('error', () => {});
    if (name === undefined) return fail(malformed());
    files = files.then(() => (failure ? undefined : handlers.file(name, stream, filename))).catch(fail);
  });
  parser.on('partsLimit', () =>
    fail(new UploadRefused('body', `A form may have ${MAX_PARTS} parts at most.`)),
  );
  parser.on('error', () => fail(malformed()));
  const stopWatching = onFinished(request, (error) => {
    if (error) fail(new UploadRefused('body', 'The upload was abandoned before its end.'));
  });

  await new Promise((resolve) => request.pipe(parser).once('close', resolve));
  await files;
  stopWatching();
  if (!failure) return;
  await drain(request);
  throw failure;
}
