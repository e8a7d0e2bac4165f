import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Writes } from '../shared/action.ts';
import { Button } from '../shared/button.tsx';
import { Badge, formatNumber } from '../shared/display.tsx';
import { useLoad } from '../shared/load.ts';
import { Loaded } from '../shared/loaded.tsx';
import { href } from '../shared/router.tsx';
import { kith } from '../shared/session.ts';
import { Table } from './parts.tsx';
import { pollMs, RunProgress, SLOW_POLL_MS } from './runs.tsx';

type Follower = Schemas['ProjectionStatus']['reactors'][number];

const TONES = { current: 'good', behind: 'warn', halted: 'bad', missing: 'bad' } as const;

const nameOf = ({ name }: { name: string }): string => name;
const STANDING = {
  State: ({ state, halt }: Follower) => (
    <>
      <Badge tone={TONES[state]}>{state}</Badge>
      {halt && (
        <p class="muted">
          {halt.type} in <a href={href('/admin/events', { stream: halt.stream })}>{halt.stream}</a>:{' '}
          {halt.reason}
        </p>
      )}
    </>
  ),
  Lag: ({ lag }: Follower) =>
    lag.events > 0 ? `${formatNumber(lag.events)} events, ${formatNumber(lag.seconds)} s` : 'None',
};

export function Projections(): VNode {
  const run = useLoad((signal) => dataOf(kith.GET('/api/admin/projections/rebuild', { signal })), [], pollMs);
  const status = useLoad(
    (signal) => dataOf(kith.GET('/api/admin/projections', { signal })),
    [],
    () => SLOW_POLL_MS,
  );
  useEffect(() => void (status.data && status.reload()), [run.data?.finishedAt]);

  async function rebuild(names: string[] | undefined, api: Writes): Promise<void> {
    await dataOf(api.POST('/api/admin/projections/rebuild', { body: { names } }));
    await run.reload();
  }

  return (
    <Loaded from={status}>
      {({ tracks, reactors }) => (
        <>
          <section class="card">
            <p class="muted">A rebuild replays the log into new tables, while the old ones go on serving.</p>
            <Loaded from={run}>
              {(latest) =>
                latest && (
                  <RunProgress run={latest} name={`Rebuilding ${latest.names?.join(', ') ?? 'everything'}`} />
                )
              }
            </Loaded>
            <div class="row">
              <Button class="primary" onPress={(api) => rebuild(undefined, api)}>
                Rebuild all
              </Button>
            </div>
          </section>
          <Table
            rows={tracks}
            keyOf={nameOf}
            columns={{
              Track: nameOf,
              ...STANDING,
              Projections: ({ projections }) => projections.map(nameOf).join(', '),
              Action: ({ name }) => (
                <Button aria-label={`Rebuild ${name}`} onPress={(api) => rebuild([name], api)}>
                  Rebuild
                </Button>
              ),
            }}
          />
          <Table rows={reactors} keyOf={nameOf} columns={{ Reactor: nameOf, ...STANDING }} />
        </>
      )}
    </Loaded>
  );
}
