import { parentPort } from 'node:worker_threads';
import { isRenderable, renderMarkdown } from './markdown.ts';

const tasks = { isRenderable, renderMarkdown };
export type Tasks = typeof tasks;

parentPort?.on('message', ({ task, text }: { task: keyof Tasks; text: string }) =>
  parentPort?.postMessage(tasks[task](text)),
);
