import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { describeError } from './errors.ts';
import { createStore, useStore } from './store.ts';

const SHOWN_MS = 6000;

const notice = createStore<{ text: string; isError?: boolean } | undefined>(undefined);

/** Shows a sentence for a few seconds, and has screen readers say it. */
export const notify = (text: string): void => notice.set({ text });
export const notifyError = (error: unknown): void =>
  notice.set({ text: describeError(error), isError: true });
export const clearNotice = (): void => notice.set(undefined);

/** Where they appear. An app has one. */
export function Notices(): VNode {
  const shown = useStore(notice);
  useEffect(() => {
    const timer = setTimeout(clearNotice, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div class="notices" role="status">
      {shown && <p class={shown.isError ? 'bad' : undefined}>{shown.text}</p>}
    </div>
  );
}
