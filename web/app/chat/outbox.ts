import { dataOf, type Schemas } from 'kith/client';
import { useEffect } from 'preact/hooks';
import { randomKey } from '../../shared/action.ts';
import { describeError, isPassing } from '../../shared/errors.ts';
import { kith } from '../../shared/session.ts';
import { createStore } from '../../shared/store.ts';
import { chat, useLive } from '../live.ts';

const RETRY_MS = 5000;

export type Message = Schemas['MessageOutput'];

export interface Unsent {
  /** The server takes each id once, so a message can be sent as often as it takes. */
  readonly clientMessageId: string;
  readonly conversationId: string;
  readonly content: string;
  readonly mediaIds: string[];
  /** Why the server will not take it. */
  readonly refusal?: string;
}

/** Messages that the server has not taken yet, oldest first. They outlast a reload. */
export const outbox = createStore<readonly Unsent[]>([]);
export const lastSent = createStore<Message | undefined>(undefined);
let isSending = false;

export const discard = (id: string): void =>
  outbox.set(outbox.get().filter((each) => each.clientMessageId !== id));

/** One at a time, so that they arrive in order. */
async function sendNext(): Promise<void> {
  const next = outbox.get().find(({ refusal }) => !refusal);
  if (!next || isSending) return;
  isSending = true;
  try {
    lastSent.set(await dataOf(kith.POST('/api/Chat/messages', { body: next })));
    discard(next.clientMessageId);
  } catch (error) {
    if (isPassing(error)) return void setTimeout(sendNext, RETRY_MS);
    outbox.set(
      outbox.get().map((each) => (each === next ? { ...each, refusal: describeError(error) } : each)),
    );
  } finally {
    isSending = false;
  }
  await sendNext();
}

export function send(message: Omit<Unsent, 'clientMessageId'>): void {
  outbox.set([...outbox.get(), { ...message, clientMessageId: randomKey() }]);
  void sendNext();
}

/** Keeps sending this member's messages, whichever screen is shown. */
export function useOutbox(memberId: string): void {
  useLive(chat, {}, sendNext);
  useEffect(() => {
    const key = `outbox:${memberId}`;
    outbox.set(JSON.parse(sessionStorage.getItem(key) ?? '[]'));
    const stopKeeping = outbox.subscribe(() => sessionStorage.setItem(key, JSON.stringify(outbox.get())));
    void sendNext();
    return () => {
      stopKeeping();
      outbox.set([]);
    };
  }, [memberId]);
}
