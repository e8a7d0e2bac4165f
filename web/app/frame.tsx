import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { useAddress } from '../shared/router.tsx';
import { useMe } from '../shared/signed-in.tsx';
import { createStore, useStore } from '../shared/store.ts';
import { useBadges } from './badges.tsx';
import { ConversationList } from './chat/conversations.tsx';
import { useOutbox } from './chat/outbox.ts';
import { ignore, useConnections } from './live.ts';
import { Navigation } from './navigation.tsx';
import { Dialogs } from './parts/dialog.tsx';
import { NotFound } from './parts/loaded-screen.tsx';
import { findScreen, MEMBER_SCREENS } from './screens.ts';
import { Discover } from './search.tsx';
import { resumePush } from './settings/push.ts';

const wide = matchMedia('(min-width: 72rem)');
const isWide = createStore(wide.matches);
wide.addEventListener('change', () => isWide.set(wide.matches));

const isOnline = createStore(navigator.onLine);
for (const event of ['online', 'offline']) addEventListener(event, () => isOnline.set(navigator.onLine));

function Aside({ path }: { path: string }): VNode {
  return (
    <aside class="stack">
      {path.startsWith('/chat/') ? <ConversationList /> : path !== '/search' && <Discover />}
    </aside>
  );
}

/** What a member sees around every screen. */
export function Frame(): VNode {
  const me = useMe();
  const { path, query } = useAddress();
  const found = findScreen(MEMBER_SCREENS, path);
  useConnections();
  useBadges();
  useOutbox(me.id);
  useEffect(() => void resumePush(me.id).catch(ignore), []);

  return (
    <div class="frame">
      <a class="button skip" href="#content">
        Skip to the content
      </a>
      <Navigation />
      <main id="content" tabIndex={-1}>
        {!useStore(isOnline) && (
          <p class="note offline" role="status">
            You are offline. What you type is kept.
          </p>
        )}
        {found ? <found.View key={path} params={found.params} query={query} /> : <NotFound />}
      </main>
      {useStore(isWide) && <Aside path={path} />}
      <Dialogs />
    </div>
  );
}
