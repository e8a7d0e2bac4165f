import { KithError } from 'kith/client';
import type { ComponentChildren, VNode } from 'preact';
import { Button } from './button.tsx';
import { describeError, isPassing } from './errors.ts';
import type { List, Loading } from './load.ts';

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}

function Spinner(): VNode {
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

export interface ListProps<Item> {
  readonly from: List<Item>;
  /** What to say if there is nothing. */
  readonly empty: ComponentChildren;
}

/** As `Loaded`, with an empty state, and a button for the next page. */
export function Paged<Item>({
  from,
  empty,
  children,
}: ListProps<Item> & { children: (items: Item[]) => ComponentChildren }): VNode {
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

interface ListedProps<Item> extends ListProps<Item> {
  /** Of an element around the items. */
  readonly class?: string;
  readonly children: (item: Item) => ComponentChildren;
}

/** As `Paged`, item by item. */
export function Listed<Item>({ class: around, children: row, ...list }: ListedProps<Item>): VNode {
  return (
    <Paged {...list}>
      {(items) => (around ? <div class={around}>{items.map(row)}</div> : items.map(row))}
    </Paged>
  );
}
