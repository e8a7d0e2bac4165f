import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { useList } from '../../shared/load.ts';
import { Listed } from '../../shared/loaded.tsx';
import { chosen, type Query, Tabs } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { type Case, CaseCard, type Ruling } from './case.tsx';

const QUEUES = { reports: 'Reports', alerts: 'Screening alerts' };
const STATUSES = { Open: 'Open', Resolved: 'Resolved', Dismissed: 'Dismissed' };

export function Moderation({ query }: { query: Query }): VNode {
  const queue = chosen(QUEUES, query.queue);
  const status = chosen(STATUSES, query.status);
  const cases = useList(
    (place) => kith.page(`/api/Moderation/${queue}`, { params: { query: { status } } }, place),
    [queue, status],
  );

  // A decided case keeps its place, so that nothing moves under the pointer and it can be undone there.
  async function decide({ id }: Case, body: Ruling, api: Writes): Promise<void> {
    const params = { path: { caseId: id } };
    const decided = await dataOf(api.POST(`/api/Moderation/${queue}/{caseId}/action`, { params, body }));
    cases.updateItems((items) => items.map((item) => (item.id === id ? decided : item)));
  }

  // Each decision shifts the later pages forward, so the list is read again rather than added to.
  const hasShifted = cases.data?.items.some((item) => item.status !== status);
  return (
    <>
      <div class="row apart">
        <Tabs name="queue" options={QUEUES} current={queue} />
        <Tabs name="status" options={STATUSES} current={status} />
      </div>
      <Listed
        from={hasShifted ? { ...cases, more: cases.reload } : cases}
        empty={`There are no ${status.toLowerCase()} ${queue}.`}
      >
        {(items) =>
          items.map((item) => (
            <CaseCard key={item.id} item={item} decide={(ruling, api) => decide(item, ruling, api)} />
          ))
        }
      </Listed>
    </>
  );
}
