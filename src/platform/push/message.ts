import { createHash } from 'node:crypto';
import { splitGraphemes } from 'unicode-segmenter/grapheme';

export interface PushMessage {
  readonly title: string;
  readonly body: string;
  /** For the app: ids and addresses. It is never cut, so keep it small. */
  readonly data?: Readonly<Record<string, unknown>>;
  /** How long the push service keeps it for a device that is offline. */
  readonly ttlSeconds: number;
  readonly urgency: 'low' | 'normal' | 'high';
  /** Any text. A message replaces an undelivered one with the same topic. */
  readonly topic?: string;
}

/** The topic as push services take it: 32 URL-safe characters, which tell them nothing. */
export function topicOf({ topic }: PushMessage): string | undefined {
  return topic ? createHash('sha256').update(topic).digest('base64url').slice(0, 32) : undefined;
}

/** The longest start of the text that fits with an ellipsis, in whole characters as a reader sees them. */
function cut(text: string, fits: (text: string) => boolean): string {
  if (fits(text)) return text;
  const characters = [...splitGraphemes(text)];
  const start = (count: number): string => (count > 0 ? `${characters.slice(0, count).join('')}…` : '');
  let fitting = 0;
  let tooMany = characters.length;
  while (tooMany - fitting > 1) {
    const middle = (fitting + tooMany) >> 1;
    if (fits(start(middle))) fitting = middle;
    else tooMany = middle;
  }
  return start(fitting);
}

const MAX_TITLE_BYTES = 512;
const jsonBytes = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** Cuts title and body so that the payload's JSON fits. Gives nothing if the rest alone is too large. */
export function fitted<Payload extends { title: string; body: string }>(
  payload: Payload,
  maxBytes: number,
): Payload | undefined {
  const fits = (title: string, body: string): boolean => jsonBytes({ ...payload, title, body }) <= maxBytes;
  if (!fits('', '')) return undefined;
  const title = cut(payload.title, (text) => jsonBytes(text) <= MAX_TITLE_BYTES && fits(text, ''));
  return { ...payload, title, body: cut(payload.body, (text) => fits(title, text)) };
}
