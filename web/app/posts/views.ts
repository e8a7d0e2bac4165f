import type { RefObject } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { kith } from '../../shared/session.ts';
import { ignore } from '../live.ts';

const GATHER_MS = 5000;
const MOST_AT_ONCE = 100;

const unreported = new Set<string>();

function report(): void {
  const postIds = [...unreported].slice(0, MOST_AT_ONCE);
  unreported.clear();
  if (kith.tokens()) kith.POST('/api/Post/views', { body: { postIds } }).catch(ignore);
}

/** Give the result to a post's element. Once that is well in view the server hears, and the feed sinks it. */
export function useViewed(postId: string): RefObject<HTMLElement | null> {
  const element = useRef<HTMLElement>(null);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
        observer.disconnect();
        if (unreported.size === 0) setTimeout(report, GATHER_MS);
        unreported.add(postId);
      },
      { rootMargin: '0px 0px -30%' },
    );
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [postId]);
  return element;
}
