import { once } from 'node:events';
import { get as getPlain, type IncomingMessage } from 'node:http';
import { get as getSecure } from 'node:https';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { ofAllWith } from './client.ts';
import { streamOf, toRecords, typeOf } from './records.ts';
import type { Server } from './server.ts';
import { limitsIn } from './streams.ts';

const OPTIONS_TIMEOUT_MS = 4000;
const MOST_STREAMS_NAMED = 10;
const TOMBSTONE = '$streamDeleted';

const UNSAFE_OPTIONS: Readonly<Record<string, string>> = {
  MemDb: 'It keeps the log in memory only (MemDb), and forgets all of it when it stops.',
  UnsafeDisableFlushToDisk:
    'It does not flush to disk (UnsafeDisableFlushToDisk), so a power cut loses events.',
};
const Options = z.array(z.object({ name: z.string(), value: z.unknown() }));

async function unsafeOptions(server: Server): Promise<string[]> {
  const { tls, headers } = server.address;
  const { node } = await server.leader();
  const options = { ...tls, headers, agent: false, signal: AbortSignal.timeout(OPTIONS_TIMEOUT_MS) };
  try {
    const request = tls
      ? getSecure(`https://${node}/info/options`, options)
      : getPlain(`http://${node}/info/options`, options);
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    const chosen = Options.parse(await json(response)).filter(({ value }) => /^true$/i.test(String(value)));
    return chosen.flatMap(({ name }) => UNSAFE_OPTIONS[name] ?? []);
  } catch {
    return [`Its options could not be read. See that ${Object.keys(UNSAFE_OPTIONS).join(' and ')} are off.`];
  }
}

/** The streams that are deleted or limited, each with how. */
async function forgetfulStreams(server: Server): Promise<Map<string, string>> {
  const streams = new Map<string, string>();
  for (const event of await server.read(ofAllWith('type', ['$metadata', TOMBSTONE]))) {
    const stream = streamOf(event).replace(/^\$\$/, '');
    const limits = limitsIn(event).join(' and ').replace('$tb', 'a soft delete or $tb');
    const how = typeOf(event) === TOMBSTONE ? 'a hard delete' : limits;
    if (how && !stream.startsWith('$')) streams.set(stream, how);
    else streams.delete(stream);
  }
  if (streams.size === 0) return streams;

  // A stream with no event left may have been Kith's, and is kept.
  const events = (await server.read(ofAllWith('stream', [...streams.keys()]))).filter(
    (event) => typeOf(event) !== TOMBSTONE,
  );
  const own = new Set(toRecords(events).map(({ stream }) => stream));
  for (const stream of events.map(streamOf)) if (!own.has(stream)) streams.delete(stream);
  return streams;
}

/** Whatever makes the server forget Kith's events, in sentences. */
export async function findHazards(server: Server): Promise<string[]> {
  const streams = [...(await forgetfulStreams(server))].map(([stream, how]) => `${stream} (${how})`);
  const more = streams.length > MOST_STREAMS_NAMED ? ` and ${streams.length - MOST_STREAMS_NAMED} more` : '';
  const forgotten =
    `Its next scavenge removes, or its last removed, events of ${streams.slice(0, MOST_STREAMS_NAMED).join(', ')}${more}. ` +
    'Take any limits off, and delete content through Kith. Until a scavenge, "kith backup" still saves those events.';
  return [...(await unsafeOptions(server)), ...(streams.length > 0 ? [forgotten] : [])];
}
