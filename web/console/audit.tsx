import type { Schemas } from 'kith/client';
import type { VNode } from 'preact';
import { Time, Written } from '../shared/display.tsx';
import { useList } from '../shared/load.ts';
import { href, type Query } from '../shared/router.tsx';
import { kith } from '../shared/session.ts';
import { Actor, inWords, ListTable, MemberLink } from './parts.tsx';

/** Ids are left to the Events screen. */
function Details({ entry: { facts, note } }: { entry: Schemas['AuditEntry'] }): VNode {
  const describe = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  const told = Object.entries(facts).filter(
    ([name, value]) => !/(Id|At)$|^context$/.test(name) && !['{}', '[]'].includes(describe(value)),
  );
  return (
    <>
      {told.map(([name, value]) => (
        <p key={name}>{`${inWords(name)}: ${describe(value).slice(0, 300)}`}</p>
      ))}
      {note && <Written>{note}</Written>}
    </>
  );
}

export function Audit({ query: { actorId, userId } }: { query: Query }): VNode {
  const log = useList(
    (place) => kith.page('/api/admin/audit', { params: { query: { actorId, userId } } }, place),
    [actorId, userId],
  );
  return (
    <>
      {(actorId || userId) && (
        <p>
          Narrowed to one member. <a href="/admin/audit">Show all</a>
        </p>
      )}
      <ListTable
        from={log}
        empty="The staff have done nothing yet."
        columns={{
          Time: ({ createdAt }) => <Time at={createdAt} />,
          By: ({ actor }) =>
            actor?.username ? (
              <a href={href('/admin/audit', { actorId: actor.id })}>@{actor.username}</a>
            ) : (
              <Actor member={actor} />
            ),
          Act: ({ type }) => inWords(type),
          To: ({ member }) => member && <MemberLink member={member} />,
          Details: (entry) => <Details entry={entry} />,
        }}
      />
    </>
  );
}
