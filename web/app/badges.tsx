import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { useLoad } from '../shared/load.ts';
import { kith } from '../shared/session.ts';
import { useMe } from '../shared/signed-in.tsx';
import { createStore } from '../shared/store.ts';
import { chat, isInView, notifications, useLive } from './live.ts';

const GATHER_MS = 1000;

export const badges = createStore<Schemas['Badges'] | undefined>(undefined);

const isBeingRead = (conversationId: string): boolean =>
  isInView.get() && location.pathname === `/chat/${conversationId}`;

/** Keeps `badges` current with few calls, since each counts against the member's rate limit. */
export function useBadges(): void {
  const me = useMe();
  const { data, reload, update } = useLoad(() => dataOf(kith.GET('/api/badges')), []);
  const timer = useRef<number>(undefined);

  function reloadSoon(): void {
    timer.current ??= setTimeout(() => {
      timer.current = undefined;
      void reload();
    }, GATHER_MS);
  }

  useEffect(() => badges.set(data), [data]);
  // A socket closes when its session ends. The call finds that out, which signs the member out.
  useEffect(() => chat.isConnected.subscribe(reloadSoon), []);
  useEffect(() => () => clearTimeout(timer.current), []);
  useLive(
    notifications,
    {
      NotificationCountUpdated(count) {
        update((shown) => ({ ...shown, notifications: count }));
        if (data?.friendRequests) reloadSoon();
      },
      ReceiveNotification: ({ type }) => type === 'FriendRequest' && reloadSoon(),
    },
    reloadSoon,
  );
  useLive(
    chat,
    {
      ReceiveMessage: ({ senderId, conversationId }) =>
        senderId !== me.id && !isBeingRead(conversationId) && reloadSoon(),
      MessageRead: ({ userId }) =>
        userId === me.id && (data?.messages || data?.messageRequests) && reloadSoon(),
      ConversationUpdated: reloadSoon,
    },
    reloadSoon,
  );
}

export function Count({ of = 0 }: { of?: number }): VNode | null {
  if (of === 0) return null;
  return (
    <span class="count">
      {of > 99 ? '99+' : of}
      <span class="visually-hidden"> new</span>
    </span>
  );
}
