import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { useList } from '../../shared/load.ts';
import { Listed } from '../../shared/loaded.tsx';
import { kith } from '../../shared/session.ts';
import { useNewsOf } from '../live.ts';
import { type Choices, Menu } from '../parts/dialog.tsx';
import { Person } from '../parts/person.tsx';
import { Ago } from '../parts/words.tsx';
import type { Group } from './group-form.tsx';

type Member = Schemas['CommunityGroupMember'];

const ROLES = ['Member', 'Moderator', 'Admin', 'Owner'] as const;

/** It only chooses what is offered. The API decides what is allowed. */
export const rankOf = (role: Group['myRole']): number => (role ? ROLES.indexOf(role) : -1);

interface PeopleProps {
  readonly group: Group;
  readonly list: 'members' | 'requests' | 'bans';
  readonly onChange: () => unknown;
}

export function GroupPeople({ group: { id: groupId, myRole }, list, onChange }: PeopleProps): VNode {
  const people = useList(
    (place) => kith.page(`/api/Groups/{groupId}/${list}`, { params: { path: { groupId } } }, place),
    [list],
  );
  useNewsOf(groupId, people.reload);
  const refresh = (): Promise<unknown> => Promise.all([people.reload(), onChange()]);

  function controls({ userId, role }: Member): VNode | false {
    const params = { path: { groupId, userId } };
    const MEMBER = '/api/Groups/{groupId}/members/{userId}';
    const BAN = '/api/Groups/{groupId}/bans/{userId}';
    const answer = (kind: 'approve' | 'decline') => (api: Writes) =>
      dataOf(api.POST(`/api/Groups/{groupId}/requests/{userId}/${kind}`, { params })).finally(refresh);

    if (list === 'bans')
      return (
        <Button onPress={(api) => dataOf(api.DELETE(BAN, { params })).finally(refresh)}>Lift the ban</Button>
      );
    if (list === 'requests') {
      return (
        <div class="row">
          <Button class="primary" onPress={answer('approve')}>
            Approve
          </Button>
          <Button onPress={answer('decline')}>Decline</Button>
        </div>
      );
    }
    const grantable = myRole === 'Owner' ? ROLES : ROLES.slice(0, myRole === 'Admin' ? 2 : 0);
    const choices: Choices = [
      ...grantable.map(
        (other) =>
          other !== role && {
            label: `Make ${other.toLowerCase()}`,
            confirm: other === 'Owner' ? 'Hand the group over to them?' : undefined,
            onPress: (api: Writes) =>
              dataOf(api.PUT(MEMBER, { params, body: { role: other } })).finally(refresh),
          },
      ),
      {
        label: 'Remove',
        confirm: 'Remove them from the group?',
        onPress: (api) => dataOf(api.DELETE(MEMBER, { params })).finally(refresh),
      },
      {
        label: 'Ban',
        confirm: 'Remove them, and keep them out?',
        onPress: (api) => dataOf(api.POST(BAN, { params })).finally(refresh),
      },
    ];
    return rankOf(myRole) > rankOf(role) && <Menu label="Member options" choices={choices} />;
  }

  return (
    <div class="card">
      {list !== 'members' && <h2>{list === 'bans' ? 'Banned' : 'Asking to join'}</h2>}
      <Listed from={people} empty="Nobody.">
        {(member) => (
          <Person key={member.id} of={member} note={member.role ?? <Ago at={member.since} />}>
            {controls(member)}
          </Person>
        )}
      </Listed>
    </div>
  );
}
