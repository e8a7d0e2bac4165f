import { once } from 'node:events';
import { type Progress, withProgress } from './progress.ts';

export type ShowStage = (report: { readonly stage: string; readonly percent: number }) => void;

interface Bar {
  readonly stage: string;
  percent: number;
  /** Absent until the bar before it has ended. */
  progress?: Progress;
  end(): void;
}

/** For work that reports in stages, each from 0 to 100: shows a bar for each in turn. */
export async function withStages<Result>(work: (show: ShowStage) => Promise<Result>): Promise<Result> {
  let shown = Promise.resolve();
  let current: Bar | undefined;

  function begin(stage: string): Bar {
    current?.end();
    const ending = new AbortController();
    const ended = once(ending.signal, 'abort');
    const bar: Bar = { stage, percent: 0, end: () => ending.abort() };
    shown = shown.then(() =>
      withProgress(stage, 100, async (progress) => {
        bar.progress = progress;
        progress.advance(bar.percent);
        await ended;
      }),
    );
    return bar;
  }

  try {
    return await work(({ stage, percent }) => {
      if (current?.stage !== stage) current = begin(stage);
      current.progress?.advance(percent - current.percent);
      current.percent = percent;
    });
  } finally {
    current?.end();
    await shown;
  }
}
