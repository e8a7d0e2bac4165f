import { type DestinationStream, destination, type Logger, pino } from 'pino';
import pretty from 'pino-pretty';

export type { Logger };

/** Database errors quote the offending row in other properties, so only these are kept. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  return {
    type: error.name,
    message: error.message,
    code: 'code' in error ? error.code : undefined,
    stack: error.stack,
    cause: error.cause === undefined ? undefined : describeError(error.cause),
  };
}

export function createLogger(level: string, output?: DestinationStream): Logger {
  return pino({ level, serializers: { err: describeError } }, output);
}

/** Lines for a person at a terminal. */
export function readableLog(descriptor: number): DestinationStream {
  return pretty({
    destination: descriptor,
    sync: true,
    singleLine: true,
    ignore: 'pid,hostname',
    translateTime: 'SYS:HH:MM:ss',
  });
}

const FLUSH_MS = 50;

/** Standard output, written a few lines at a time. Pino writes the rest at an exit. */
export function bufferedLog(): DestinationStream {
  const output = destination({ sync: false, minLength: 8192 });
  let isFlushDue = false;
  function flush(): void {
    isFlushDue = false;
    output.flush();
  }
  return {
    write(line): void {
      output.write(line);
      if (!isFlushDue) setTimeout(flush, FLUSH_MS).unref();
      isFlushDue = true;
    },
  };
}
