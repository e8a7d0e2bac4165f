import { Presets, SingleBar } from 'cli-progress';

export type ShowStage = (report: { readonly stage: string; readonly percent: number }) => void;

const UPDATE_EVERY_MS = 100;

/** A bar with the time left, on standard error; a line now and then if that is no terminal. */
function startBar(label: string, total: number): SingleBar {
  const bar = new SingleBar(
    {
      format: `${label.padEnd(19)} {bar} {percentage}%  {value}/{total}  {eta_formatted} left`,
      barsize: 30,
      etaBuffer: 200,
      noTTYOutput: true,
      notTTYSchedule: 5000,
      linewrap: true,
    },
    Presets.shades_classic,
  );
  bar.start(total, 0);
  return bar;
}

/** For work on a known number of items, which calls `advance` after each. */
export async function withProgress<Result>(
  label: string,
  total: number,
  work: (advance: () => void) => Promise<Result>,
): Promise<Result> {
  const bar = startBar(label, total);
  let done = 0;
  // Each update works out the time left, which would cost more than a quick item does.
  const updating = setInterval(() => bar.update(done), UPDATE_EVERY_MS);
  try {
    return await work(() => void done++);
  } finally {
    clearInterval(updating);
    bar.update(done);
    bar.stop();
  }
}

/** For work that reports in stages, each from 0 to 100: shows a bar for each in turn. */
export async function withStages<Result>(work: (show: ShowStage) => Promise<Result>): Promise<Result> {
  let current: { stage: string; bar: SingleBar } | undefined;
  try {
    return await work(({ stage, percent }) => {
      if (current?.stage !== stage) {
        current?.bar.stop();
        current = { stage, bar: startBar(stage, 100) };
      }
      current.bar.update(percent);
    });
  } finally {
    current?.bar.stop();
  }
}
