import { ChevronLeft, ChevronRight } from 'lucide';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { navigate } from '../../shared/router.tsx';
import { useStore } from '../../shared/store.ts';
import { Icon } from '../parts/icon.tsx';
import { storyOrder } from './tray.tsx';

function go(storyId: string | undefined): void {
  if (storyId) navigate(`/stories/${storyId}`, { replace: true });
}

/** Nothing moves on by itself, so there is time to read and to reply. Every one of several quick taps counts. */
export function Steps({ storyId }: { storyId: string }): VNode {
  const order = useStore(storyOrder);
  const index = order.indexOf(storyId);
  const [previous, next] = index < 0 ? [] : [order[index - 1], order[index + 1]];

  useEffect(() => {
    function step({ key, altKey, metaKey, target }: KeyboardEvent): void {
      if (altKey || metaKey || (target as Element).closest('form, video, dialog')) return;
      go({ ArrowLeft: previous, ArrowRight: next }[key]);
    }
    addEventListener('keydown', step);
    return () => removeEventListener('keydown', step);
  }, [previous, next]);

  return (
    <>
      {previous && (
        <button type="button" class="round previous" aria-label="Previous story" onClick={() => go(previous)}>
          <Icon of={ChevronLeft} />
        </button>
      )}
      {next && (
        <button type="button" class="round next" aria-label="Next story" onClick={() => go(next)}>
          <Icon of={ChevronRight} />
        </button>
      )}
    </>
  );
}
