import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Time } from '../../shared/display.tsx';
import { Field } from '../../shared/fields.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { useList } from '../../shared/load.ts';
import { Paged } from '../../shared/loaded.tsx';
import { notify } from '../../shared/notices.tsx';
import { chosen, href, navigate, type Query, Tabs } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { useMe } from '../../shared/signed-in.tsx';
import { Decision } from '../decision.tsx';
import { REASON } from '../moderation/case.tsx';
import { byId, MemberLink, Table } from '../parts.tsx';
import { Admission, StatusBadge } from './conduct.tsx';

const STATUSES = { All: 'All', Waiting: 'Awaiting approval', Held: 'Held', Suspended: 'Suspended' };
const FILTERS = {
  username: 'Username',
  emailDomain: 'Email domain',
  address: 'Address or range',
  link: 'Posted link',
};
const VERBS = { suspend: 'Suspend', reinstate: 'Reinstate', erase: 'Erase' };

/** Acts on those who are listed, and so on nobody whom the moderator has not been shown. */
function Bulk({
  members,
  reload,
}: {
  members: Schemas['ModeratedMember'][];
  reload(): Promise<void>;
}): VNode {
  const isAdmin = useMe().roles.includes('Admin');
  const options = (['suspend', 'reinstate', 'erase'] as const)
    .filter((name) => isAdmin || name !== 'erase')
    .map((name) => ({
      name,
      label: `${VERBS[name]} these ${members.length}`,
      isGrave: name !== 'reinstate',
      confirm: `${VERBS[name]} these ${members.length} accounts${name === 'erase' ? ', for good' : ''}?`,
    }));

  async function act(action: keyof typeof VERBS, { text }: Values, api: Writes): Promise<void> {
    const body = { userIds: members.map(byId), action, reason: text('reason') || undefined };
    const { count, skipped } = await dataOf(api.POST('/api/Moderation/bulk', { body }));
    notify(`Done for ${count}.${skipped[0] ? ` Skipped ${skipped.length}: ${skipped[0].reason}` : ''}`);
    await reload();
  }

  return <Decision draft="bulk" notes={REASON} options={options} onDecide={act} />;
}

export function SignUps({ query }: { query: Query }): VNode {
  const status = chosen(STATUSES, query.status);
  const { username, emailDomain, address, link, from, to, waveId } = query;
  const filter = { username, emailDomain, address, link, from, to, waveId };
  const wanted = { ...filter, status: status === 'All' ? undefined : status, limit: 100 };
  const members = useList(
    (place) => kith.page('/api/Moderation/users', { params: { query: wanted } }, place),
    [JSON.stringify(wanted)],
  );
  const names = [...Object.keys(FILTERS), 'from', 'to'];
  return (
    <>
      <Form
        submit="Find"
        onSubmit={({ text }) => {
          const typed = names.map((name) => [name, text(name).trim().replace(/^@/, '')]);
          navigate(href(location.pathname, { status: query.status, ...Object.fromEntries(typed) }));
        }}
      >
        <div class="tiles">
          {Object.entries(FILTERS).map(([name, label]) => (
            <Field key={name} label={label} name={name} type="search" defaultValue={query[name]} />
          ))}
          <Field label="Signed up from" name="from" type="date" defaultValue={from} />
          <Field label="Signed up until" name="to" type="date" defaultValue={to} />
        </div>
      </Form>
      <Tabs name="status" options={STATUSES} current={status} />
      <Paged from={members} empty="Nobody matches.">
        {(rows) => (
          <>
            {Object.values(filter).some(Boolean) && <Bulk members={rows} reload={members.reload} />}
            <Table
              rows={rows}
              keyOf={byId}
              columns={{
                Member: (member) => <MemberLink member={member} />,
                Email: ({ email, emailVerified }) => `${email}${emailVerified ? '' : ' (not verified)'}`,
                Address: (member) => member.address,
                Joined: ({ createdAt }) => <Time at={createdAt} />,
                Standing: (member) => <StatusBadge member={member} />,
                Action: (member) =>
                  (member.status === 'Waiting' || member.status === 'Held') && (
                    <div class="row together">
                      <Admission member={member} reload={members.reload} />
                    </div>
                  ),
              }}
            />
          </>
        )}
      </Paged>
    </>
  );
}
