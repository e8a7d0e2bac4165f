import { setTimeout as wait } from 'node:timers/promises';
import { z } from 'zod';
import { isExpoToken } from './devices.ts';
import { callExpo, type ExpoApiOptions } from './expo-api.ts';
import { fitted, type PushMessage, topicOf } from './message.ts';
import { type Delivered, type Queued, TOO_LARGE, type Undelivered } from './outcome.ts';

export interface ExpoSenderOptions extends ExpoApiOptions {
  readonly sleep?: (milliseconds: number) => Promise<unknown>;
}

export interface ExpoPush {
  readonly token: string;
  readonly message: PushMessage;
}

/** `pending`: there is no receipt yet, or Expo could not be asked. Ask again; do not send again. */
export type ExpoReceipt = Delivered | Undelivered | { readonly status: 'pending' };

/** Both calls take any number, answer in the order given and never throw. */
export interface ExpoSender {
  send(pushes: readonly ExpoPush[]): Promise<(Queued | Undelivered)[]>;
  receipts(tickets: readonly string[]): Promise<ExpoReceipt[]>;
}

/** How long after sending to ask for a receipt, and how long Expo keeps one. */
export const RECEIPT_DELAY_MS = 15 * 60 * 1000;
export const RECEIPT_LIFETIME_MS = 24 * 60 * 60 * 1000;

/** The limit of 4,096 bytes is on what reaches Apple or Google, with Expo's wrapping around it. */
const MAX_MESSAGE_BYTES = 4096 - 400;
const MESSAGES_A_REQUEST = 100;
const RECEIPTS_A_REQUEST = 300;
/** Expo takes 600 in a second. At this pace no second holds more, even if it ends with a full request. */
const MESSAGES_PER_SECOND = 600 - MESSAGES_A_REQUEST;

const problem = z.object({
  status: z.literal('error'),
  details: z.object({ error: z.string().optional() }).nullish(),
});
const ticket = z.union([z.object({ status: z.literal('ok'), id: z.string() }), problem]);
const receiptsByTicket = z.record(z.string(), z.union([z.object({ status: z.literal('ok') }), problem]));

type Envelope = { readonly to: string } & Record<string, unknown>;

interface Entry {
  readonly envelope: Envelope;
  readonly settle: (outcome: Queued | Undelivered) => void;
}

function chunksOf<Item>(items: readonly Item[], size: number): Item[][] {
  const count = Math.ceil(items.length / size);
  return Array.from({ length: count }, (_, index) => items.slice(index * size, (index + 1) * size));
}

/** Expo's own wording quotes the token, so only its code is kept. */
function afterProblem({ details }: z.output<typeof problem>): Undelivered {
  const code = details?.error ?? 'an error';
  if (code === 'DeviceNotRegistered') return { status: 'gone' };
  return { status: code === 'MessageRateExceeded' ? 'retry' : 'failed', reason: `Expo reported ${code}` };
}

function envelopeOf({ token, message }: ExpoPush): Envelope | undefined {
  const envelope = {
    to: token,
    title: message.title,
    body: message.body,
    data: message.data,
    ttl: Math.ceil(message.ttlSeconds),
    priority: ({ low: 'normal', normal: 'default', high: 'high' } as const)[message.urgency],
    sound: message.urgency === 'low' ? undefined : 'default',
    collapseId: topicOf(message),
  };
  return fitted(envelope, MAX_MESSAGE_BYTES);
}

function byProject(entries: readonly Entry[], projects: readonly string[][]): Entry[][] {
  const projectOf = ({ envelope }: Entry): number =>
    projects.findIndex((tokens) => tokens.includes(envelope.to));
  const present = [...new Set(entries.map(projectOf))];
  return present.map((project) => entries.filter((entry) => projectOf(entry) === project));
}

/** The pace is kept by each sender, so a process should have one. */
export function createExpoSender(options: ExpoSenderOptions = {}): ExpoSender {
  const { now = Date.now, sleep = wait } = options;
  let freeAt = 0;

  async function takeTurn(messages: number): Promise<void> {
    const delay = Math.max(0, freeAt - now());
    freeAt = now() + delay + (messages * 1000) / MESSAGES_PER_SECOND;
    if (delay > 0) await sleep(delay);
  }

  async function sendChunk(entries: readonly Entry[]): Promise<void> {
    await takeTurn(entries.length);
    const envelopes = entries.map(({ envelope }) => envelope);
    const answer = await callExpo(options, 'send', envelopes, z.array(ticket).length(entries.length));
    if ('data' in answer) {
      for (const [index, result] of answer.data.entries()) {
        entries[index]?.settle(
          result.status === 'ok' ? { status: 'queued', ticket: result.id } : afterProblem(result),
        );
      }
      return;
    }
    // One token of another project fails the whole request, but Expo says which belong together.
    const groups = byProject(entries, answer.projects ?? []);
    if (groups.length > 1) for (const group of groups) await sendChunk(group);
    else for (const { settle } of entries) settle(answer.failure);
  }

  async function fetchReceipts(ids: readonly string[]): Promise<ExpoReceipt[]> {
    const answer = await callExpo(options, 'getReceipts', { ids }, receiptsByTicket);
    return ids.map((id) => {
      const receipt = 'data' in answer ? answer.data[id] : undefined;
      if (!receipt) return { status: 'pending' };
      return receipt.status === 'ok' ? { status: 'delivered' } : afterProblem(receipt);
    });
  }

  return {
    async send(pushes: readonly ExpoPush[]): Promise<(Queued | Undelivered)[]> {
      const outcomes: (Queued | Undelivered)[] = [];
      const entries: Entry[] = [];
      for (const [index, push] of pushes.entries()) {
        const settle = (outcome: Queued | Undelivered): void => {
          outcomes[index] = outcome;
        };
        const envelope = envelopeOf(push);
        if (!isExpoToken(push.token)) settle({ status: 'failed', reason: 'The Expo token is malformed' });
        else if (!envelope) settle(TOO_LARGE);
        else entries.push({ envelope, settle });
      }
      for (const chunk of chunksOf(entries, MESSAGES_A_REQUEST)) await sendChunk(chunk);
      return outcomes;
    },

    async receipts(tickets: readonly string[]): Promise<ExpoReceipt[]> {
      const receipts: ExpoReceipt[] = [];
      for (const ids of chunksOf(tickets, RECEIPTS_A_REQUEST)) {
        receipts.push(...(await fetchReceipts(ids)));
      }
      return receipts;
    },
  };
}
