import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Button } from '../shared/button.tsx';
import { Empty } from '../shared/loaded.tsx';
import { type Query, Screen, useAddress } from '../shared/router.tsx';
import { signOut } from '../shared/session.ts';
import { useMe } from '../shared/signed-in.tsx';
import { siteName } from '../shared/site.ts';
import { useStore } from '../shared/store.ts';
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

function Links({ offered, current }: { offered: Section[]; current: Section | undefined }): VNode {
  const link = (section: Section): VNode => (
    <a
      key={section.name}
      href={`/admin/${section.name}`}
      aria-current={section === current ? 'page' : undefined}
    >
      {section.title}
    </a>
  );
  return (
    <nav aria-label="Console">
      {Object.entries(SECTIONS).map(([heading, sections]) => {
        const links = sections.filter((section) => offered.includes(section)).map(link);
        return (
          links.length > 0 && (
            <div key={heading}>
              <p>{heading}</p>
              {links}
            </div>
          )
        );
      })}
    </nav>
  );
}

export function Frame(): VNode {
  const { roles, username } = useMe();
  const address = useAddress();
  const { path, query } = address;
  const offered = Object.values(SECTIONS)
    .flat()
    .filter(({ role }) => roles.includes('Admin') || roles.includes(role));
  const current = offered.find(({ name }) => path.toLowerCase() === `/admin/${name}`) ?? offered[0];
  const [isMenuOpen, setMenuOpen] = useState(false);
  useEffect(() => setMenuOpen(false), [address]);

  return (
    <div class="frame">
      <header>
        <strong class="brand">
          <img src="/admin/icon.svg" alt="" /> <bdi class="one-line">{useStore(siteName)}</bdi>
        </strong>
        <button
          type="button"
          class="menu"
          aria-expanded={isMenuOpen}
          onClick={() => setMenuOpen(!isMenuOpen)}
        >
          Menu
        </button>
        <Links offered={offered} current={current} />
        <div class="account">
          <span class="muted one-line">@{username}</span>
          <Button onPress={signOut}>Sign out</Button>
        </div>
      </header>
      <main>
        <Content key={`${current?.name} ${query.id}`} section={current} query={query} />
      </main>
    </div>
  );
}
