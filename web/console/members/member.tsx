import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Time } from '../../shared/display.tsx';
import { useLoad } from '../../shared/load.ts';
import { Loaded } from '../../shared/loaded.tsx';
import { href } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { useMe } from '../../shared/signed-in.tsx';
import { describeHistory, EventsLink, Facts, MemberLink } from '../parts.tsx';
import { Admission, Conduct, StatusBadge } from './conduct.tsx';
import { Erasure, Rescue } from './rescue.tsx';

const STAFF_ROLES = ['Moderator', 'Admin'] as const;

interface PartProps {
  readonly member: Schemas['ManagedUser'];
  readonly reload: () => Promise<void>;
}

function Roles({ member: { id: userId, username, roles }, reload }: PartProps): VNode {
  const me = useMe();

  async function toggle(role: (typeof STAFF_ROLES)[number], api: Writes): Promise<void> {
    await (roles.includes(role)
      ? dataOf(api.DELETE('/api/admin/users/{userId}/roles/{role}', { params: { path: { userId, role } } }))
      : dataOf(
          api.POST('/api/admin/users/{userId}/roles', { params: { path: { userId } }, body: { role } }),
        ));
    await Promise.all([reload(), userId === me.id && me.reload()]);
  }

  return (
    <section class="card">
      <h2>Roles</h2>
      <p class="muted">Moderators decide cases and answer tickets. Admins can do everything here.</p>
      <div class="row">
        {STAFF_ROLES.map((role) => {
          const label = `${roles.includes(role) ? 'Remove as' : 'Make'} ${role.toLowerCase()}`;
          return (
            <Button key={role} confirm={`${label}: @${username}?`} onPress={(api) => toggle(role, api)}>
              {label}
            </Button>
          );
        })}
      </div>
    </section>
  );
}

/** The parts that are for admins. */
function Account({ id }: { id: string }): VNode {
  const account = useLoad(
    (signal) => dataOf(kith.GET('/api/admin/users/{userId}', { params: { path: { userId: id } }, signal })),
    [id],
  );
  return (
    <Loaded from={account}>
      {(member) => (
        <>
          <Roles member={member} reload={account.reload} />
          <Rescue member={member} reload={account.reload} />
          <Erasure member={member} />
        </>
      )}
    </Loaded>
  );
}

export function Member({ id }: { id: string }): VNode {
  const isAdmin = useMe().roles.includes('Admin');
  const standing = useLoad(
    (signal) =>
      dataOf(kith.GET('/api/Moderation/users/{userId}', { params: { path: { userId: id } }, signal })),
    [id],
  );
  return (
    <Loaded from={standing}>
      {(member) => (
        <>
          <section class="card">
            <div class="row">
              <h2 class="grow">
                <bdi>{member.fullName}</bdi> · @{member.username}
              </h2>
              <StatusBadge member={member} />
              {(member.isNewcomer || member.status === 'Waiting') && (
                <Admission member={member} reload={standing.reload} />
              )}
            </div>
            <Facts
              of={{
                Email: `${member.email}${member.emailVerified ? '' : ' (not verified)'}`,
                Joined: <Time at={member.createdAt} />,
                From: member.address && (
                  <a href={href('/admin/sign-ups', { address: member.address })}>{member.address}</a>
                ),
                'Invited by': member.inviter && <MemberLink member={member.inviter} />,
                Id: <code>{id}</code>,
                History: describeHistory(member.history),
                'See also': (
                  <span class="row">
                    <a href={href('/admin/moderation', { userId: id, status: 'All' })}>Cases</a>
                    <a href={href('/admin/tickets', { authorId: id, status: 'All' })}>Tickets</a>
                    {isAdmin && <a href={href('/admin/audit', { userId: id })}>Staff acts</a>}
                    {isAdmin && <EventsLink about={id}>Events</EventsLink>}
                  </span>
                ),
              }}
            />
          </section>
          {member.status !== 'Waiting' && <Conduct member={member} reload={standing.reload} />}
          {isAdmin && <Account id={id} />}
        </>
      )}
    </Loaded>
  );
}
