import type { VNode } from 'preact';
import { Badge, Time } from '../../shared/display.tsx';
import { useList } from '../../shared/load.ts';
import { chosen, href, type Query, Tabs } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { ListTable, MemberLink } from '../parts.tsx';

export const STATUSES = { Open: 'Open', InProgress: 'In progress', Resolved: 'Resolved', All: 'All' };
const PRIORITY_TONES = { Low: undefined, Normal: undefined, High: 'warn', Urgent: 'bad' } as const;

export function Tickets({ query }: { query: Query }): VNode {
  const status = chosen(STATUSES, query.status);
  const filter = {
    status: status === 'All' ? undefined : status,
    authorId: query.authorId,
    sortBy: 'priority',
  } as const;
  const tickets = useList(
    (place) => kith.page('/api/tickets', { params: { query: filter } }, place),
    [status, query.authorId],
  );
  return (
    <>
      <Tabs name="status" options={STATUSES} current={status} />
      <ListTable
        from={tickets}
        empty="There are no such tickets."
        columns={{
          Subject: ({ id, subject }) => (
            <a href={href('/admin/tickets', { id })} dir="auto">
              {subject}
            </a>
          ),
          From: ({ author }) => <MemberLink member={author} />,
          Priority: ({ priority }) => <Badge tone={PRIORITY_TONES[priority]}>{priority}</Badge>,
          With: ({ assignee }) => (assignee ? <MemberLink member={assignee} /> : 'Nobody'),
          Updated: ({ updatedAt }) => <Time at={updatedAt} />,
        }}
      />
    </>
  );
}
