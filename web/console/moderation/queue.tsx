import { dataOf, KithError } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { useList, useLoad } from '../../shared/load.ts';
import { Listed, Loaded } from '../../shared/loaded.tsx';
import { chosen, type Query, Tabs } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { type Case, CaseCard, type Ruling } from './case.tsx';

const QUEUES = { reports: 'Reports', alerts: 'Waves and alerts' };
const STATUSES = { Open: 'Open', Resolved: 'Resolved', Dismissed: 'Dismissed', All: 'All' };

const loadCase = (caseId: string): Promise<Case> =>
  dataOf(kith.GET('/api/Moderation/cases/{caseId}', { params: { path: { caseId } } }));

/** If a colleague was first, the card then shows what they did. */
async function decide(
  { id, version }: Case,
  ruling: Ruling,
  api: Writes,
  show: (item: Case) => void,
): Promise<void> {
  const request = { params: { path: { caseId: id } }, body: { ...ruling, version } };
  try {
    show(await dataOf(api.POST('/api/Moderation/reports/{caseId}/action', request)));
  } catch (error) {
    if (error instanceof KithError && error.status === 409) show(await loadCase(id));
    throw error;
  }
}

export function OneCase({ id }: { id: string }): VNode {
  const loading = useLoad(() => loadCase(id), [id]);
  const show = (decided: Case): void => loading.update(() => decided);
  return (
    <Loaded from={loading}>
      {(item) => <CaseCard item={item} decide={(ruling, api) => decide(item, ruling, api, show)} />}
    </Loaded>
  );
}

export function Moderation({ query }: { query: Query }): VNode {
  const queue = chosen(QUEUES, query.queue);
  const status = chosen(STATUSES, query.status);
  const cases = useList(
    (place) =>
      kith.page(`/api/Moderation/${queue}`, { params: { query: { status, userId: query.userId } } }, place),
    [queue, status, query.userId],
  );

  // A decided case keeps its place, so that nothing moves under the pointer and it can be undone there.
  const show = (decided: Case): void => cases.updateItem(decided.id, decided);
  const waves = useLoad(
    (signal) =>
      dataOf(kith.GET('/api/Moderation/alerts', { params: { query: { targetType: 'Wave' } }, signal })),
    [queue],
  );

  // Each decision shifts the later pages forward, so the list is read again rather than added to.
  const hasShifted = status !== 'All' && cases.data?.items.some((item) => item.status !== status);
  return (
    <>
      <div class="row apart">
        <Tabs name="queue" options={QUEUES} current={queue} />
        <Tabs name="status" options={STATUSES} current={status} />
      </div>
      {queue === 'reports' && Boolean(waves.data?.length) && (
        <p class="problem">
          <a href="/admin/moderation?queue=alerts">A wave of new accounts is held, and awaits a decision.</a>
        </p>
      )}
      <Listed
        from={hasShifted ? { ...cases, more: cases.reload } : cases}
        empty={`There are no ${status === 'All' ? '' : `${status.toLowerCase()} `}${queue}.`}
      >
        {(item) => (
          <CaseCard key={item.id} item={item} decide={(ruling, api) => decide(item, ruling, api, show)} />
        )}
      </Listed>
    </>
  );
}
