import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { errorMessage, OperatorError } from '../../platform/errors.ts';
import type { ExportedEvent } from './select.ts';

/** The default export of an analyst's module. Either function may be async. */
export interface Reducer {
  readonly initial: unknown;
  reduce(state: unknown, event: ExportedEvent): unknown;
  result?(state: unknown): unknown;
}

function faultIn(where: string, error: unknown): OperatorError {
  const place = error instanceof Error ? error.stack?.match(/\n +at .*/)?.[0] : undefined;
  return new OperatorError(`${where}: ${errorMessage(error)}${place ?? ''}`);
}

export async function loadReducer(file: string): Promise<Reducer> {
  if (!existsSync(file)) throw new OperatorError(`There is no file ${file}.`);
  const { default: reducer } = await import(pathToFileURL(file).href).catch((error: unknown) => {
    throw new OperatorError(`Could not load ${file}: ${errorMessage(error)}`);
  });
  const isReducer =
    reducer?.initial !== undefined &&
    typeof reducer.reduce === 'function' &&
    ['undefined', 'function'].includes(typeof reducer.result);
  if (isReducer) return reducer;
  throw new OperatorError(
    `${file} must have the default export { initial, reduce(state, event), result(state) }; result may be left out.`,
  );
}

export async function replay(batches: AsyncIterable<ExportedEvent[]>, reducer: Reducer): Promise<unknown> {
  let state = reducer.initial;
  for await (const events of batches) {
    for (const event of events) {
      const where = (): string => `${event.type} at position ${event.position}`;
      try {
        state = await reducer.reduce(state, event);
      } catch (error) {
        throw faultIn(`reduce failed on ${where()}`, error);
      }
      if (state === undefined)
        throw new OperatorError(`reduce returned nothing for ${where()}. It must return the state.`);
    }
  }
  try {
    return reducer.result ? await reducer.result(state) : state;
  } catch (error) {
    throw faultIn('result failed', error);
  }
}

/** JSON alone would print a Map or a Set as {}, and throw on a bigint. */
function plain(_name: string, value: unknown): unknown {
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  return typeof value === 'bigint' ? String(value) : value;
}

export function resultAsJson(result: unknown): string {
  return JSON.stringify(result ?? null, plain, 2);
}
