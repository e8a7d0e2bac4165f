import { z } from 'zod';

/** The SignalR JSON protocol: each message is JSON followed by this character, any number to a frame. */
const SEPARATOR = '\u001e';

const INVOCATION = 1;
const COMPLETION = 3;
const STREAM_INVOCATION = 4;
const PING = 6;
const CLOSE = 7;

/** The peer is not speaking the protocol. */
export class ProtocolViolation extends Error {}

const frame = (message: object): string => JSON.stringify(message) + SEPARATOR;

export const outgoing = {
  handshake: (error?: string): string => frame({ error }),
  ping: frame({ type: PING }),
  event: (target: string, argument: unknown): string =>
    frame({ type: INVOCATION, target, arguments: [argument] }),
  result: (invocationId: string, result: unknown): string =>
    frame({ type: COMPLETION, invocationId, result }),
  error: (invocationId: string, error: string): string => frame({ type: COMPLETION, invocationId, error }),
  close: (error: string, allowReconnect: boolean): string => frame({ type: CLOSE, error, allowReconnect }),
};

/** Cuts a socket's text into whole messages, whatever the frames it came in. */
export class MessageReader {
  readonly #largest: number;
  #unfinished = '';

  constructor(largest: number) {
    this.#largest = largest;
  }

  read(text: string): unknown[] {
    const parts = (this.#unfinished + text).split(SEPARATOR);
    if (parts.some((part) => Buffer.byteLength(part) > this.#largest)) {
      throw new ProtocolViolation(`A message is over the limit of ${this.#largest} bytes.`);
    }
    this.#unfinished = parts.pop() ?? '';
    try {
      return parts.map((part) => JSON.parse(part));
    } catch {
      throw new ProtocolViolation('A message is not valid JSON.');
    }
  }
}

const handshake = z.object({ protocol: z.literal('json'), version: z.int().min(0).max(2) });

export function isHandshake(message: unknown): boolean {
  return handshake.safeParse(message).success;
}

const invocation = z.object({
  type: z.literal([INVOCATION, STREAM_INVOCATION]),
  target: z.string().max(100),
  arguments: z.array(z.unknown()),
  invocationId: z.string().max(100).nullish(),
});

export interface Invocation {
  readonly target: string;
  readonly arguments: readonly unknown[];
  readonly invocationId?: string | null;
  readonly wantsStream: boolean;
}

/** Pings, and kinds of message that this server has no use for, read as `ignored`. */
export function interpret(message: unknown): Invocation | 'close' | 'ignored' {
  const type = (message as { type?: unknown } | null)?.type;
  if (typeof type !== 'number') throw new ProtocolViolation('A message has no type.');
  if (type === CLOSE) return 'close';
  if (type !== INVOCATION && type !== STREAM_INVOCATION) return 'ignored';
  const parsed = invocation.safeParse(message);
  if (!parsed.success) throw new ProtocolViolation('An invocation needs a target and arguments.');
  return { ...parsed.data, wantsStream: type === STREAM_INVOCATION };
}
