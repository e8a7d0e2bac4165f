import { type HubConnection, HubConnectionBuilder, LogLevel } from '@microsoft/signalr';
import type { Hub, HubPath, Hubs } from 'kith/client';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { kith } from '../shared/session.ts';
import { createStore, type Store } from '../shared/store.ts';

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;

interface Live<Path extends HubPath> {
  readonly hub: Hub<Path, HubConnection>;
  readonly isConnected: Store<boolean>;
  /** Connects, and again after every loss, until the function that it returns is called. */
  stayConnected(): () => void;
}

/** SignalR's own reconnection neither repeats a failed start nor hurries when the network is back. */
function live<Path extends HubPath>(path: Path): Live<Path> {
  const hub = kith.hub(path, new HubConnectionBuilder().configureLogging(LogLevel.None));
  const isConnected = createStore(false);
  let isWanted = false;
  let failures = 0;
  let timer: number | undefined;

  function connect(): void {
    if (!isWanted || hub.state !== 'Disconnected') return;
    hub.start().then(() => {
      failures = 0;
      isConnected.set(true);
    }, connectLater);
  }

  function connectLater(): void {
    if (isConnected.get()) isConnected.set(false);
    clearTimeout(timer);
    const wait = Math.min(FIRST_RETRY_MS * 2 ** failures++, LONGEST_RETRY_MS);
    timer = setTimeout(connect, wait * (0.5 + Math.random()));
  }

  hub.onclose(connectLater);
  addEventListener('online', connect);
  addEventListener('offline', () => hub.stop());

  function stayConnected(): () => void {
    isWanted = true;
    connect();
    return () => {
      isWanted = false;
      void hub.stop();
    };
  }

  return { hub, isConnected, stayConnected };
}

export const chat = live('/hubs/chat');
export const notifications = live('/hubs/notification');
export const feed = live('/hubs/feed');

export const isInView = createStore(!document.hidden);
document.addEventListener('visibilitychange', () => isInView.set(!document.hidden));

/** Messages are pushed only to a member who has no page in the foreground. */
const reportForeground = (): unknown => chat.hub.send('SetForeground', isInView.get()).catch(ignore);

export function useConnections(): void {
  useEffect(chat.stayConnected, []);
  useEffect(notifications.stayConnected, []);
  useEffect(feed.stayConnected, []);
  useEffect(() => isInView.subscribe(reportForeground), []);
  useLive(chat, {}, reportForeground);
}

type Listeners<Events> = { [Name in keyof Events]?: (argument: Events[Name]) => unknown };

/** Listens while the component is shown. A hub replays nothing, so `catchUp` runs after each connection. */
export function useLive<Path extends HubPath>(
  { hub, isConnected }: Live<Path>,
  listeners: Listeners<Hubs[Path]['events']>,
  catchUp: () => unknown,
): void {
  const latest = useRef({ listeners, catchUp });
  latest.current = { listeners, catchUp };

  useLayoutEffect(() => {
    const stops = (Object.keys(listeners) as (keyof typeof listeners)[]).map((name) => {
      const listener = (argument: Hubs[Path]['events'][typeof name]): void =>
        void latest.current.listeners[name]?.(argument);
      hub.on(name, listener);
      return () => hub.off(name, listener);
    });
    stops.push(isConnected.subscribe(() => isConnected.get() && latest.current.catchUp()));
    return () => {
      for (const stop of stops) stop();
    };
  }, []);
}

/** Loads again when a notification is about this id, or from this member, and after each connection. */
export function useNewsOf(id: string | undefined, reload: () => unknown): void {
  useLive(
    notifications,
    {
      ReceiveNotification: ({ senderId, actionData }) =>
        id && (senderId === id || actionData.includes(id)) && reload(),
    },
    reload,
  );
}

/** For a call that is of no use once it has failed, such as "is typing". */
export const ignore = (): void => undefined;
