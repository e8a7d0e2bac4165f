import { useEffect, useMemo, useState } from 'preact/hooks';
import { type List, useList } from '../../shared/load.ts';
import { kith } from '../../shared/session.ts';
import { chat, useLive } from '../live.ts';
import { lastSent, type Message } from './outbox.ts';

const PATH = '/api/Chat/conversations/{conversationId}/messages';

export interface Messages {
  readonly pages: List<Message>;
  /** Newest first. */
  readonly shown: Message[];
  keep(message: Message): void;
}

function withNewer(known: Map<string, Message>, message: Message): Map<string, Message> {
  return message.version > (known.get(message.id)?.version ?? 0) ? known.set(message.id, message) : known;
}

/** Pages, the hub and catching up may each bring a message, in any order. Its highest version wins. */
export function useMessages(conversationId: string): Messages {
  const [heard, setHeard] = useState(new Map<string, Message>());
  const params = { path: { conversationId } };

  function keep(message: Message | undefined): void {
    if (message?.conversationId === conversationId) setHeard((known) => withNewer(new Map(known), message));
  }

  const changes = useMemo(() => kith.changes(PATH, keep, { params }), []);
  const pages = useList(async (place) => {
    if (!place) await changes.catchUp();
    return kith.page(PATH, { params }, place);
  }, []);

  useEffect(() => lastSent.subscribe(() => keep(lastSent.get())), []);
  useLive(
    chat,
    {
      ReceiveMessage: keep,
      MessageEdited: keep,
      MessageUpdated: keep,
      MessageDeleted: keep,
      MessageReaction: ({ message }) => keep(message),
    },
    () => changes.catchUp().catch(pages.reload),
  );

  // A change to a message on a page that is not loaded yet would show it out of its place.
  const loaded = pages.data?.items ?? [];
  const oldest = pages.data?.next ? (loaded.at(-1)?.sequence ?? 0) : 0;
  const shown = [...loaded.reduce(withNewer, new Map(heard)).values()]
    .filter(({ isDeleted, sequence }) => !isDeleted && sequence >= oldest)
    .sort((a, b) => b.sequence - a.sequence);
  return { pages, shown, keep };
}
