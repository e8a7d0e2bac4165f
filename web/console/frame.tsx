import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { Button } from '../shared/button.tsx';
import { Empty } from '../shared/loaded.tsx';
import { type Query, Screen, useAddress } from '../shared/router.tsx';
import { signOut } from '../shared/session.ts';
import { useMe } from '../shared/signed-in.tsx';
import { SECTIONS, type Section } from './sections.ts';

function Content({ section, query }: { section: Section | undefined; query: Query }): VNode {
  if (!section) {
    return (
      <Screen title="No access">
        <Empty>The console is for admins and moderators.</Empty>
      </Screen>
    );
  }
  const { title, View, Detail } = section;
  return (
    <Screen title={title}>{Detail && query.id ? <Detail id={query.id} /> : <View query={query} />}</Screen>
  );
}

export function Frame(): VNode {
  const { roles, username } = useMe();
  const { path, query } = useAddress();
  const offered = SECTIONS.filter(({ role }) => roles.includes('Admin') || roles.includes(role));
  const current = offered.find(({ name }) => path.toLowerCase() === `/admin/${name}`) ?? offered[0];
  const menu = useRef<HTMLElement>(null);
  useEffect(() => {
    menu.current
      ?.querySelector('[aria-current=page]')
      ?.scrollIntoView({ block: 'nearest', inline: 'center' });
  }, [current]);

  return (
    <div class="frame">
      <header>
        <strong class="brand">
          <img src="/admin/icon.svg" alt="" /> Kith
        </strong>
        <nav ref={menu} aria-label="Console">
          {offered.map((section) => (
            <a
              key={section.name}
              href={`/admin/${section.name}`}
              aria-current={section === current ? 'page' : undefined}
            >
              {section.title}
            </a>
          ))}
        </nav>
        <div class="account">
          <span class="muted">@{username}</span>
          <Button onPress={signOut}>Sign out</Button>
        </div>
      </header>
      <main>
        <Content key={`${current?.name} ${query.id}`} section={current} query={query} />
      </main>
    </div>
  );
}
