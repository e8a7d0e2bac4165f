import { dataOf, type Schemas } from 'kith/client';
import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { Button } from './button.tsx';
import { type Loading, useLoad } from './load.ts';
import { Loaded } from './loaded.tsx';
import { kith, sessionState, signOut } from './session.ts';
import { useStore } from './store.ts';

type Me = Schemas['OwnProfile'];

export const MeContext = createContext<Loading<Me> | undefined>(undefined);

/** The member who is signed in, for anything inside `SignedIn`. */
export function useMe(): Me & { reload(): Promise<void> } {
  const loading = useContext(MeContext);
  if (!loading?.data) throw new Error('useMe is for components inside SignedIn.');
  return { ...loading.data, reload: loading.reload };
}

function WithMe({ children }: { children: ComponentChildren }): VNode {
  const me = useLoad((signal) => dataOf(kith.GET('/api/Authentication/me', { signal })), []);
  if (me.data) return <MeContext.Provider value={me}>{children}</MeContext.Provider>;
  return (
    <main class="alone">
      <Loaded from={me}>{() => null}</Loaded>
      {Boolean(me.error) && <Button onPress={signOut}>Sign out</Button>}
    </main>
  );
}

/** Shows its children to a member, and `otherwise` to a visitor. */
export function SignedIn({ otherwise, children }: { otherwise: VNode; children: ComponentChildren }): VNode {
  const state = useStore(sessionState);
  if (state === 'signedOut') return otherwise;
  if (state === 'signedIn') return <WithMe>{children}</WithMe>;
  return (
    <main class="alone">
      <section class="card" role="status">
        <h1>Signing out…</h1>
        <p>
          The session stays open until the server can be reached. Leave this tab open, and it will keep
          trying.
        </p>
      </section>
    </main>
  );
}
