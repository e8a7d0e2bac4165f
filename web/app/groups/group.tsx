import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Badge, Written } from '../../shared/display.tsx';
import { Select } from '../../shared/fields.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { useLoad } from '../../shared/load.ts';
import { Empty } from '../../shared/loaded.tsx';
import { chosen, navigate, Screen, Tabs } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { EventList, NewEventButton } from '../events/events.tsx';
import { useNewsOf } from '../live.ts';
import { Cover, untilCoverIsReady } from '../parts/cover.tsx';
import { type Choices, closeDialog, Menu, openDialog } from '../parts/dialog.tsx';
import { InviteButton } from '../parts/friend-picker.tsx';
import { LoadedScreen } from '../parts/loaded-screen.tsx';
import { report } from '../parts/safety.tsx';
import type { ScreenProps } from '../screens.ts';
import { type Group, GroupForm } from './group-form.tsx';
import { summaryOf } from './groups.tsx';
import { GroupReports, PendingPosts } from './manage.tsx';
import { GroupPeople, rankOf } from './members.tsx';
import { GroupPosts } from './posts.tsx';

const TABS = { posts: 'Posts', events: 'Events', members: 'Members' };
const MODERATORS_TABS = { ...TABS, manage: 'Manage' };
const LEVELS = { All: 'Every post', Friends: "My friends' posts", Off: 'No posts' };

interface GroupProps {
  readonly group: Group;
  readonly onChange: () => unknown;
}

function Membership({ group, onChange }: GroupProps): VNode {
  const { id: groupId, privacy, myStatus, myRole } = group;
  const params = { path: { groupId } };
  const toList = (): void => navigate('/groups');
  const join = (api: Writes): Promise<unknown> =>
    dataOf(api.POST('/api/Groups/{groupId}/join', { params })).finally(onChange);
  const leave = (api: Writes): Promise<unknown> =>
    dataOf(api.POST('/api/Groups/{groupId}/leave', { params })).then(
      privacy === 'Secret' ? toList : onChange,
    );
  const remove = (api: Writes): Promise<void> =>
    dataOf(api.DELETE('/api/Groups/{groupId}', { params })).then(toList);

  async function invite(userIds: string[], api: Writes): Promise<void> {
    for (const userId of userIds)
      await dataOf(api.POST('/api/Groups/{groupId}/invitations', { params, body: { userId } }));
  }
  async function setLevel({ choice }: Values, api: Writes): Promise<void> {
    await dataOf(
      api.PUT('/api/Groups/{groupId}/notifications', {
        params,
        body: { level: choice('level', LEVELS) ?? 'Off' },
      }),
    );
    closeDialog();
    await onChange();
  }

  const levelForm = (
    <Form submit="Save" onSubmit={setLevel}>
      <Select
        label="Tell me of"
        name="level"
        options={LEVELS}
        defaultValue={group.myNotifications ?? undefined}
      />
    </Form>
  );
  const choices: Choices = [
    myRole !== null && { label: 'Notifications', onPress: () => openDialog('Notifications', levelForm) },
    rankOf(myRole) >= rankOf('Admin') && {
      label: 'Edit',
      onPress: () => openDialog('Edit the group', <GroupForm group={group} onSaved={onChange} />),
    },
    myRole !== null && { label: 'Leave', confirm: 'Leave this group?', onPress: leave },
    myRole === 'Owner'
      ? { label: 'Delete', confirm: 'Delete this group, with all its posts?', onPress: remove }
      : report('Group', groupId),
  ];
  const joining = { None: privacy === 'Public' ? 'Join' : 'Ask to join', Invited: 'Accept the invitation' };
  return (
    <div class="row">
      {(myStatus === 'None' || myStatus === 'Invited') && (
        <Button class="primary" onPress={join}>
          {joining[myStatus]}
        </Button>
      )}
      {myStatus === 'Invited' && <Button onPress={leave}>Decline</Button>}
      {myStatus === 'Requested' && <Button onPress={leave}>Withdraw request</Button>}
      {myStatus === 'Banned' && <Badge tone="bad">You are banned</Badge>}
      {myRole && <Badge tone="good">{myRole}</Badge>}
      {myRole && <InviteButton onInvite={invite} />}
      <Menu label="Group options" choices={choices} />
    </div>
  );
}

function Inside({ group, onChange, given }: GroupProps & { given?: string }): VNode {
  const tabs = rankOf(group.myRole) > 0 ? MODERATORS_TABS : TABS;
  const tab: string = chosen(tabs, given);
  return (
    <>
      <Tabs name="tab" options={tabs} current={tab} />
      {tab === 'posts' && <GroupPosts group={group} />}
      {tab === 'members' && <GroupPeople group={group} list="members" onChange={onChange} />}
      {tab === 'events' && (
        <>
          <EventList filter={{ groupId: group.id }} />
          {group.myRole && <NewEventButton groupId={group.id} />}
        </>
      )}
      {tab === 'manage' && (
        <>
          <GroupPeople group={group} list="requests" onChange={onChange} />
          <GroupReports groupId={group.id} />
          <PendingPosts groupId={group.id} />
          <GroupPeople group={group} list="bans" onChange={onChange} />
        </>
      )}
    </>
  );
}

export function GroupScreen({ params: { groupId = '' }, query }: ScreenProps): VNode {
  const loading = useLoad(
    () => dataOf(kith.GET('/api/Groups/{groupId}', { params: { path: { groupId } } })),
    [],
    untilCoverIsReady,
  );
  useNewsOf(groupId, loading.reload);
  return (
    <LoadedScreen from={loading}>
      {(group) => (
        <>
          <section class="card">
            <Cover id={group.id} url={group.coverUrl} />
            <Screen title={group.name}>
              <p class="muted">{summaryOf(group)}</p>
              {group.description && <Written>{group.description}</Written>}
              {group.rules && (
                <details>
                  <summary>Rules</summary>
                  <Written>{group.rules}</Written>
                </details>
              )}
              <Membership group={group} onChange={loading.reload} />
            </Screen>
          </section>
          {group.canRead ? (
            <Inside group={group} given={query.tab} onChange={loading.reload} />
          ) : (
            <Empty>Only its members can read it.</Empty>
          )}
        </>
      )}
    </LoadedScreen>
  );
}
