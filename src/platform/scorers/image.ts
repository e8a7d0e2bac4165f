import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { Stoppable } from '../concurrency/background.ts';
import { errorMessage, OperatorError, Unavailable } from '../errors.ts';
import { IMAGE_SIDE, type ImageScore } from './image-score.ts';

export { IMAGE_SIDE, type ImageScore };

export interface ImageScorer extends Stoppable {
  /** Takes raw RGB pixels, `IMAGE_SIDE` square. Throws if the image could not be scored. */
  score(pixels: Uint8Array): Promise<ImageScore>;
}

export interface ImageScorerOptions {
  /** For one image, and for loading the model before the first. */
  readonly timeoutMs?: number;
}

interface Thread {
  readonly worker: Worker;
  readonly ended: AbortSignal;
}

const WORKER = import.meta.url.endsWith('.js') ? './image-worker.js' : './image-worker-from-source.mjs';
const IMAGE_BYTES = IMAGE_SIDE * IMAGE_SIDE * 3;
const PACKAGES = { nsfwjs: '4.3', '@tensorflow/tfjs': '4.22', '@tensorflow/tfjs-backend-wasm': '4.22' };

/** Throws an `OperatorError` that says what to install, if anything. It loads nothing, so call it at start. */
export function requireImagePackages(from: string | URL = import.meta.url): void {
  try {
    for (const name of Object.keys(PACKAGES)) createRequire(from).resolve(name);
  } catch {
    const wanted = Object.entries(PACKAGES).map(([name, version]) => `${name}@${version}`);
    throw new OperatorError(`Screening images needs optional packages. Run: npm install ${wanted.join(' ')}`);
  }
}

function startThread(): Thread {
  requireImagePackages();
  const worker = new Worker(new URL(WORKER, import.meta.url));
  const ending = new AbortController();
  worker.on('error', (error) => ending.abort(error));
  worker.on('exit', () => ending.abort(new Error('its thread ended')));
  return { worker, ended: ending.signal };
}

/** Scores one image at a time, in a thread that starts on first use and again after it has died. */
export function createImageScorer({ timeoutMs = 60_000 }: ImageScorerOptions = {}): ImageScorer {
  let thread: Thread | undefined;
  let queue: Promise<unknown> = Promise.resolve();
  let stopped = false;

  async function scoreNow(pixels: Uint8Array): Promise<ImageScore> {
    if (stopped) throw new Unavailable('The image scorer has stopped');
    if (!thread || thread.ended.aborted) thread = startThread();
    const { worker, ended } = thread;
    let timedOut = false;
    const timer = setTimeout(() => {
      timedOut = true;
      void worker.terminate();
    }, timeoutMs);
    try {
      worker.postMessage(pixels);
      const [score] = await once(worker, 'message', { signal: ended });
      return score;
    } catch (error) {
      const cause = timedOut ? `no answer in ${timeoutMs} ms` : errorMessage(ended.reason ?? error);
      throw new Unavailable(`The image scorer failed: ${cause}`);
    } finally {
      clearTimeout(timer);
      worker.unref();
    }
  }

  return {
    async score(pixels: Uint8Array): Promise<ImageScore> {
      if (pixels.length !== IMAGE_BYTES) {
        throw new RangeError(`Expected ${IMAGE_BYTES} bytes of RGB pixels, but got ${pixels.length}`);
      }
      const scored = queue.then(() => scoreNow(pixels));
      queue = scored.catch(() => undefined);
      return scored;
    },

    async stop(): Promise<void> {
      stopped = true;
      await thread?.worker.terminate();
    },
  };
}
