import type { Schemas } from 'kith/client';
import type { VNode } from 'preact';
import { formatNumber, Time } from '../shared/display.tsx';

type Run = Schemas['UpkeepRun'];

const QUICK_POLL_MS = 1000;
/** After this, a run is polled slowly, to spare the admin's rate limit. */
const QUICK_FOR_MS = 120_000;
export const SLOW_POLL_MS = 20_000;

export function pollMs(run: Run | null): number {
  const isUnderWay = run?.state === 'Queued' || run?.state === 'Running';
  return isUnderWay && Date.now() - Date.parse(run.requestedAt) < QUICK_FOR_MS ? QUICK_POLL_MS : SLOW_POLL_MS;
}

/** How far a rebuild or a backup has got, or how it ended. */
export function RunProgress({ run, name }: { run: Run; name: string }): VNode {
  const { state, progress, finishedAt, failure } = run;
  if (state === 'Failed')
    return (
      <p class="problem">
        {name} failed: {failure}
      </p>
    );
  if (finishedAt)
    return (
      <p>
        {name} finished, <Time at={finishedAt} />.
      </p>
    );
  const left = progress?.secondsLeft ? `, about ${formatNumber(Math.ceil(progress.secondsLeft))} s left` : '';
  return (
    <div>
      <p>
        {name}:{' '}
        {progress ? `${progress.stage} at ${Math.floor(progress.percent)}%${left}` : state.toLowerCase()}
      </p>
      <progress max={100} value={progress?.percent} aria-label={name} />
    </div>
  );
}
