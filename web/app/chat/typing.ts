import { useEffect, useRef, useState } from 'preact/hooks';
import { chat, ignore, useLive } from '../live.ts';

const REPEAT_MS = 3000;
const LAPSE_MS = 5000;

/** Who is typing, and a function to call at each of the member's own keystrokes. */
export function useTyping(conversationId: string): [typistIds: string[], announce: () => void] {
  const [typistIds, setTypistIds] = useState<string[]>([]);
  const announcedAt = useRef(0);

  function note(id: string, userId: string, isTyping: boolean): void {
    if (id !== conversationId) return;
    setTypistIds((ids) => [...ids.filter((each) => each !== userId), ...(isTyping ? [userId] : [])]);
  }

  useLive(
    chat,
    {
      UserTyping: ({ conversationId: id, userId, isTyping }) => note(id, userId, isTyping),
      ReceiveMessage: ({ conversationId: id, senderId }) => note(id, senderId, false),
    },
    ignore,
  );
  useEffect(() => {
    const timer = typistIds.length > 0 ? setTimeout(() => setTypistIds([]), LAPSE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [typistIds]);

  function announce(): void {
    if (Date.now() - announcedAt.current < REPEAT_MS) return;
    announcedAt.current = Date.now();
    chat.hub.send('Typing', conversationId, true).catch(ignore);
  }

  return [typistIds, announce];
}
