import type { Logger } from '../../platform/logger.ts';
import { problemOf } from '../../wire/problems.ts';
import type { Writer } from '../http/replies.ts';

export const EVENT_STREAM = 'text/event-stream';

export type Send = (event: string, data: object) => void;

/**
 * Server-sent events. The response begins with the first of them, so a failure before that is answered
 * with its own status; one after it becomes an `error` event. `left` fires if the client goes away.
 */
export function eventStream(
  logger: Logger,
  produce: (send: Send, left: AbortSignal) => Promise<void>,
): Writer {
  return async (response) => {
    const leaving = new AbortController();
    response.once('close', () => leaving.abort());
    const send: Send = (event, data) => {
      if (!response.headersSent)
        response.writeHead(200, { 'Content-Type': EVENT_STREAM, 'X-Accel-Buffering': 'no' });
      response.write(`event: ${event}\ndata: ${JSON.stringify(data)}\n\n`);
    };

    try {
      await produce(send, leaving.signal);
    } catch (error) {
      if (leaving.signal.aborted) return;
      if (!response.headersSent) throw error;
      const problem = problemOf(error);
      logger[problem.code === 'INTERNAL_ERROR' ? 'error' : 'warn'](
        { err: error },
        'a stream of events broke off',
      );
      send('error', problem);
    }
    response.end();
  };
}
