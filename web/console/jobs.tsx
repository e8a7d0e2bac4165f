import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../shared/action.ts';
import { Button } from '../shared/button.tsx';
import { formatNumber, Time, Written } from '../shared/display.tsx';
import { useList, useLoad } from '../shared/load.ts';
import { Loaded } from '../shared/loaded.tsx';
import { notify } from '../shared/notices.tsx';
import { type Query, Tabs } from '../shared/router.tsx';
import { kith } from '../shared/session.ts';
import { ListTable } from './parts.tsx';

type State = Schemas['Job']['state'];

const STATES: State[] = ['Failed', 'Retrying', 'Running', 'Waiting'];
const POLL_MS = 30_000;

function JobList({
  state,
  count,
  onChange,
}: {
  state: State;
  count: number;
  onChange(): Promise<void>;
}): VNode {
  const jobs = useList(
    (place) => kith.page('/api/admin/jobs', { params: { query: { state, limit: 50 } } }, place),
    [state, count],
  );
  const refresh = (): Promise<unknown> => Promise.all([jobs.reload(), onChange()]);

  async function retry(jobId: string, api: Writes): Promise<void> {
    await dataOf(api.POST('/api/admin/jobs/{jobId}/retry', { params: { path: { jobId } } })).finally(refresh);
    notify('The job is due again.');
  }

  async function discard(jobId: string, api: Writes): Promise<void> {
    await dataOf(api.DELETE('/api/admin/jobs/{jobId}', { params: { path: { jobId } } })).finally(refresh);
  }

  return (
    <ListTable
      from={jobs}
      empty={`No jobs are in the state "${state}".`}
      columns={{
        Job: ({ name, payload }) => (
          <details>
            <summary>{name}</summary>
            <pre>{JSON.stringify(payload, null, 2)}</pre>
          </details>
        ),
        Created: ({ createdAt }) => <Time at={createdAt} />,
        Due: ({ runAt }) => state !== 'Failed' && <Time at={runAt} />,
        Attempts: ({ attempts, maxAttempts }) => `${attempts} of ${maxAttempts}`,
        'Last error': ({ lastError }) => lastError && <Written>{lastError}</Written>,
        Actions: ({ id, name }) =>
          ['Failed', 'Retrying'].includes(state) && (
            <div class="row">
              <Button onPress={(api) => retry(id, api)}>Retry</Button>
              {state === 'Failed' && (
                <Button
                  class="danger"
                  confirm={`Discard this ${name} job? Its work will never be done.`}
                  onPress={(api) => discard(id, api)}
                >
                  Discard
                </Button>
              )}
            </div>
          ),
      }}
    />
  );
}

export function Jobs({ query }: { query: Query }): VNode {
  const summary = useLoad(
    (signal) => dataOf(kith.GET('/api/admin/jobs/summary', { signal })),
    [],
    () => POLL_MS,
  );
  return (
    <Loaded from={summary}>
      {(counts) => {
        const countOf = (state: State): number =>
          counts.reduce((sum, each) => sum + (each.state === state ? each.count : 0), 0);
        const state = STATES.find((each) => each === query.state) ?? STATES.find(countOf) ?? 'Failed';
        const troubles = counts.filter((each) => each.state === 'Failed' || each.state === 'Retrying');
        const labels = STATES.map((each) => [each, `${each} (${formatNumber(countOf(each))})`]);
        return (
          <>
            {troubles.length > 0 && (
              <p class="problem">
                Going wrong:{' '}
                {troubles
                  .map((each) => `${each.name} (${formatNumber(each.count)} ${each.state.toLowerCase()})`)
                  .join(', ')}
              </p>
            )}
            <Tabs name="state" options={Object.fromEntries(labels)} current={state} />
            <JobList state={state} count={countOf(state)} onChange={summary.reload} />
          </>
        );
      }}
    </Loaded>
  );
}
