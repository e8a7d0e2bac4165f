import { Presets, SingleBar } from 'cli-progress';

export interface Progress {
  advance(amount?: number): void;
}

/** Shows a bar with the time left on standard error while `work` runs; a line now and then if that is no terminal. */
export async function withProgress<Result>(
  label: string,
  total: number,
  work: (progress: Progress) => Promise<Result>,
): Promise<Result> {
  const bar = new SingleBar(
    {
      format: `${label.padEnd(14)} {bar} {percentage}%  {value}/{total}  {eta_formatted} left`,
      barsize: 30,
      etaBuffer: 5000,
      noTTYOutput: true,
      notTTYSchedule: 5000,
      linewrap: true,
    },
    Presets.shades_classic,
  );
  bar.start(total, 0);
  try {
    return await work({ advance: (amount = 1) => bar.increment(amount) });
  } finally {
    bar.stop();
  }
}
