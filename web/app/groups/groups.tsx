import type { VNode } from 'preact';
import { Button } from '../../shared/button.tsx';
import { useList } from '../../shared/load.ts';
import { Listed } from '../../shared/loaded.tsx';
import { chosen, href, navigate, Screen, Tabs } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { Cover } from '../parts/cover.tsx';
import { openDialog } from '../parts/dialog.tsx';
import { SearchBox } from '../parts/search-box.tsx';
import { counted } from '../parts/words.tsx';
import type { ScreenProps } from '../screens.ts';
import { type Group, GroupForm } from './group-form.tsx';

const TABS = { all: 'Discover', mine: 'Yours', invited: 'Invitations' };
const FILTERS = { all: {}, mine: { mine: true }, invited: { status: 'Invited' } } as const;

export const summaryOf = ({ privacy, membersCount }: Group): string =>
  `${privacy} · ${counted(membersCount, 'member')}`;

function Tile({ group }: { group: Group }): VNode {
  return (
    <a class="card name" href={`/groups/${group.id}`}>
      <Cover id={group.id} url={group.coverUrl} />
      <div>
        <bdi>{group.name}</bdi>
        <p class="muted">
          {summaryOf(group)} {group.myStatus === 'Member' && '· Joined'}
        </p>
      </div>
    </a>
  );
}

export function Groups({ query: { q, tab: given } }: ScreenProps): VNode {
  const tab = chosen(TABS, given);
  const groups = useList(
    (place) => kith.page('/api/Groups', { params: { query: { ...FILTERS[tab], q } } }, place),
    [tab, q],
  );
  const start = (
    <Button
      class="primary"
      onPress={() => openDialog('New group', <GroupForm onSaved={({ id }) => navigate(`/groups/${id}`)} />)}
    >
      New group
    </Button>
  );
  return (
    <Screen title="Groups" actions={start}>
      <SearchBox
        hint="Find a group"
        text={q}
        onSearch={(text) => navigate(href('/groups', { tab: given, q: text }))}
      />
      <Tabs name="tab" options={TABS} current={tab} />
      <Listed from={groups} empty="No groups here." class="columns">
        {(group) => <Tile key={group.id} group={group} />}
      </Listed>
    </Screen>
  );
}
