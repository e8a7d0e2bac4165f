import type { Schemas } from 'kith/client';
import type { VNode } from 'preact';
import { Badge, Time } from '../../shared/display.tsx';
import { Field } from '../../shared/fields.tsx';
import { Form } from '../../shared/form.tsx';
import { useList } from '../../shared/load.ts';
import { chosen, href, navigate, type Query, Tabs } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { useMe } from '../../shared/signed-in.tsx';
import { ListTable, MemberLink } from '../parts.tsx';
import { SignUps } from './sign-ups.tsx';

const LABELS = { all: 'All', admins: 'Admins', moderators: 'Moderators', suspended: 'Suspended' };
const FILTERS = {
  all: {},
  admins: { role: 'Admin' },
  moderators: { role: 'Moderator' },
  suspended: { status: 'Suspended' },
} as const;

function Standing({ member: { roles, status } }: { member: Schemas['ManagedUser'] }): VNode {
  return (
    <span class="row">
      <Badge tone={status === 'Active' ? 'good' : 'bad'}>{status}</Badge>
      {roles
        .filter((role) => role !== 'User')
        .map((role) => (
          <Badge key={role}>{role}</Badge>
        ))}
    </span>
  );
}

function Accounts({ query }: { query: Query }): VNode {
  const { q } = query;
  const show = chosen(LABELS, query.show);
  const members = useList(
    (place) => kith.page('/api/admin/users', { params: { query: { q, ...FILTERS[show] } } }, place),
    [q, show],
  );
  return (
    <>
      <Form
        class="inline"
        submit="Find"
        onSubmit={({ text }) =>
          navigate(href('/admin/members', { ...query, q: text('q').trim().replace(/^@/, '') }))
        }
      >
        <Field label="Name, username, email or id" name="q" type="search" defaultValue={q} />
      </Form>
      <Tabs name="show" options={LABELS} current={show} />
      <ListTable
        from={members}
        empty="Nobody matches."
        columns={{
          Member: (member) => <MemberLink member={member} />,
          Name: ({ fullName }) => <bdi>{fullName}</bdi>,
          Email: ({ email }) => email,
          Standing: (member) => <Standing member={member} />,
          Joined: ({ createdAt }) => <Time at={createdAt} />,
        }}
      />
    </>
  );
}

/** A moderator cannot search by name or email, and gets the search that they have. */
export function Members({ query }: { query: Query }): VNode {
  return useMe().roles.includes('Admin') ? <Accounts query={query} /> : <SignUps query={query} />;
}
