import { KithError } from 'kith/client';
import type { ComponentChildren, VNode } from 'preact';
import { Button } from './button.tsx';
import { describeError, isPassing } from './errors.ts';
import type { List, Loading } from './load.ts';

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}

export function Spinner(): VNode {
  return <div class="spinner" role="progressbar" aria-label="Loading" />;
}

interface LoadedProps<Data> {
  readonly from: Loading<Data>;
  readonly children: (data: Data) => ComponentChildren;
}

/** Shows that it is loading, that it failed, or the data. */
export function Loaded<Data>({ from: { data, error, reload }, children }: LoadedProps<Data>): VNode {
  return (
    <>
      {Boolean(error) && (
        <div class="problem row" role="alert">
          <p class="grow">{error instanceof KithError ? error.message : describeError(error)}</p>
          {isPassing(error) && <Button onPress={reload}>Try again</Button>}
        </div>
      )}
      {data === undefined ? !error && <Spinner /> : children(data)}
    </>
  );
}

interface ListedProps<Item> {
  readonly from: List<Item>;
  /** What to say if there is nothing. */
  readonly empty: ComponentChildren;
  readonly children: (items: Item[]) => ComponentChildren;
}

/** As `Loaded`, with an empty state, and a button for the next page. */
export function Listed<Item>({ from, empty, children }: ListedProps<Item>): VNode {
  return (
    <Loaded from={from}>
      {({ items, next }) => (
        <>
          {items.length > 0 ? children(items) : !next && <Empty>{empty}</Empty>}
          {next && (
            <Button class="more" onPress={from.more}>
              Show more
            </Button>
          )}
        </>
      )}
    </Loaded>
  );
}
