import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Time } from '../../shared/display.tsx';
import { Field, Form } from '../../shared/form.tsx';
import { useLoad } from '../../shared/load.ts';
import { Loaded } from '../../shared/loaded.tsx';
import { href } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { useMe } from '../../shared/signed-in.tsx';
import { EventsLink, Facts } from '../parts.tsx';
import { Standing } from './members.tsx';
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

function Suspension({ member: { id: userId, status }, reload }: PartProps): VNode {
  const action = status === 'Active' ? 'suspend' : 'reinstate';

  async function submit(reason: string, api: Writes): Promise<void> {
    await dataOf(
      api.POST(`/api/Moderation/users/{userId}/${action}`, {
        params: { path: { userId } },
        body: { reason },
      }),
    );
    await reload();
  }

  return (
    <section class="card">
      <h2>Suspension</h2>
      <p class="muted">
        It ends their sessions, and hides them and all they have made until they are reinstated.
      </p>
      <Form
        class="inline"
        resets
        submit={action === 'suspend' ? 'Suspend' : 'Reinstate'}
        onSubmit={({ text }, api) => submit(text('reason'), api)}
      >
        <Field label="Reason" name="reason" maxLength={2000} required={action === 'suspend'} />
      </Form>
    </section>
  );
}

export function Member({ id }: { id: string }): VNode {
  const account = useLoad(
    (signal) => dataOf(kith.GET('/api/admin/users/{userId}', { params: { path: { userId: id } }, signal })),
    [id],
  );
  return (
    <Loaded from={account}>
      {(member) => (
        <>
          <section class="card">
            <div class="row">
              <h2 class="grow">
                <bdi>{member.fullName}</bdi> · @{member.username}
              </h2>
              <Standing member={member} />
            </div>
            <Facts
              of={{
                Email: `${member.email}${member.emailVerified ? '' : ' (not verified)'}`,
                Joined: <Time at={member.createdAt} />,
                'Last active': <Time at={member.lastActiveAt} />,
                Id: <code>{id}</code>,
                History: (
                  <>
                    <EventsLink about={id}>Events</EventsLink> ·{' '}
                    <a href={href('/admin/tickets', { authorId: id, status: 'All' })}>Tickets</a>
                  </>
                ),
              }}
            />
          </section>
          <div class="columns">
            <Roles member={member} reload={account.reload} />
            <Suspension member={member} reload={account.reload} />
          </div>
          <Rescue member={member} reload={account.reload} />
          <Erasure member={member} />
        </>
      )}
    </Loaded>
  );
}
