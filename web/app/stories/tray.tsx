import { dataOf, type Schemas } from 'kith/client';
import { Plus } from 'lucide';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { Button } from '../../shared/button.tsx';
import { useLoad } from '../../shared/load.ts';
import { kith } from '../../shared/session.ts';
import { createStore } from '../../shared/store.ts';
import { notifications, useLive } from '../live.ts';
import { openDialog } from '../parts/dialog.tsx';
import { Icon } from '../parts/icon.tsx';
import { Avatar } from '../parts/person.tsx';
import { StoryComposer } from './composer.tsx';

const REFRESH_MS = 120_000;

/** The ids of the tray's stories, for stepping from one to the next. */
export const storyOrder = createStore<readonly string[]>([]);

function Entry({ of: { author, hasUnseen, stories } }: { of: Schemas['TrayEntry'] }): VNode {
  const first = stories.find(({ hasViewed }) => !hasViewed) ?? stories[0];
  return (
    <a class={hasUnseen ? 'unseen' : undefined} href={`/stories/${first?.storyId}`}>
      <Avatar of={author} />
      <bdi class="one-line">{author.fullName.split(' ')[0]}</bdi>
      {hasUnseen && <span class="visually-hidden">, unseen</span>}
    </a>
  );
}

export function StoryTray(): VNode {
  const { data: entries = [], reload } = useLoad(
    () => dataOf(kith.GET('/api/story/tray')),
    [],
    () => REFRESH_MS,
  );
  useLive(notifications, { ReceiveNotification: ({ type }) => type === 'StoryReady' && reload() }, reload);
  const ids = entries.flatMap(({ stories }) => stories.map(({ storyId }) => storyId));
  useEffect(() => storyOrder.set(ids), [ids.join()]);
  return (
    <nav class="tray" aria-label="Stories">
      <Button onPress={() => openDialog('Add a story', <StoryComposer onAdded={reload} />)}>
        <span class="avatar add">
          <Icon of={Plus} />
        </span>
        <span>
          Add<span class="visually-hidden"> a story</span>
        </span>
      </Button>
      {entries.map((entry) => (
        <Entry key={entry.author.id} of={entry} />
      ))}
    </nav>
  );
}
