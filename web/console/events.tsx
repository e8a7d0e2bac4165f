import { dataOf, type paths, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import { Button } from '../shared/button.tsx';
import { Time } from '../shared/display.tsx';
import { Field } from '../shared/fields.tsx';
import { Form, type Values } from '../shared/form.tsx';
import { useLoad } from '../shared/load.ts';
import { Loaded } from '../shared/loaded.tsx';
import { href, navigate, type Query } from '../shared/router.tsx';
import { kith } from '../shared/session.ts';
import { byId, Table } from './parts.tsx';

type Filter = NonNullable<paths['/api/admin/events']['get']['parameters']['query']>;

interface Found {
  readonly items: Schemas['LoggedEvent'][];
  readonly nextAfter?: string;
  readonly hasNext: boolean;
}

const PAGE_SIZE = 50;
/** One call searches only a stretch of the log, so finding a rare event can take several. */
const MOST_CALLS_A_PRESS = 20;
const FOLLOW_EVERY_MS = 10_000;
const MOST_ROWS = 1000;
const FIELDS = [
  ['about', 'Any id', 'A member, a post…'],
  ['stream', 'Stream', 'post-*'],
  ['requestId', 'Request', 'X-Request-Id'],
  ['type', 'Type', 'PostCreated'],
] as const;

async function readOn(filter: Filter, shown: Found, signal: AbortSignal): Promise<Found> {
  let found = shown;
  for (
    let calls = 0;
    calls < MOST_CALLS_A_PRESS && found.items.length < shown.items.length + PAGE_SIZE;
    calls++
  ) {
    const query = { ...filter, after: found.nextAfter ?? filter.after, pageSize: PAGE_SIZE };
    const page = await dataOf(kith.GET('/api/admin/events', { params: { query }, signal }));
    found = { ...page, items: [...found.items, ...page.items] };
    if (!page.hasNext) break;
  }
  return { ...found, items: found.items.slice(-MOST_ROWS) };
}

function EventTable({ events }: { events: Found['items'] }): VNode {
  return (
    <Table
      rows={events}
      keyOf={byId}
      columns={{
        Time: ({ time }) => <Time at={time} />,
        Event: ({ type, position, revision, time, data, metadata }) => (
          <details>
            <summary>{type}</summary>
            <pre>{JSON.stringify({ position, revision, time, data, metadata }, null, 2)}</pre>
          </details>
        ),
        Stream: ({ stream }) => (
          <a href={href('/admin/events', { stream })}>
            <code>{stream}</code>
          </a>
        ),
        Request: ({ metadata }) => {
          const { requestId } = metadata as { requestId?: string };
          return (
            requestId && (
              <a href={href('/admin/events', { requestId })}>
                <code>{requestId.slice(0, 8)}</code>
              </a>
            )
          );
        },
      }}
    />
  );
}

export function Events({ query }: { query: Query }): VNode {
  // A request is an id too, and the index finds it without reading the log.
  const filter = { ...query, about: query.about ?? query.requestId };
  const found = useLoad<Found>(
    (signal, shown = { items: [], hasNext: true }) => readOn(filter, shown, signal),
    [query],
    ({ hasNext }) => (hasNext ? undefined : FOLLOW_EVERY_MS),
  );

  function search({ text }: Values): void {
    navigate(href('/admin/events', Object.fromEntries(FIELDS.map(([name]) => [name, text(name).trim()]))));
  }

  async function skipToNow(): Promise<void> {
    const { head } = await dataOf(
      kith.GET('/api/admin/events', { params: { query: { about: filter.about, pageSize: 1 } } }),
    );
    navigate(href('/admin/events', { ...query, after: head }));
  }

  return (
    <>
      <Form class="inline" submit="Search" onSubmit={search}>
        {FIELDS.map(([name, label, placeholder]) => (
          <Field
            key={`${name} ${query[name]}`}
            {...{ name, label, placeholder }}
            defaultValue={query[name]}
          />
        ))}
      </Form>
      <Loaded from={found}>
        {({ items, hasNext }) => (
          <>
            {items.length > 0 && <EventTable events={items} />}
            <div class="row">
              <p class="muted grow">
                {items.length === 0 && 'Nothing found so far. '}
                {hasNext ? 'The log goes on.' : 'This is the end of the log. New events appear here.'}
              </p>
              <Button onPress={found.reload}>More</Button>
              <Button onPress={skipToNow}>Skip to now</Button>
            </div>
          </>
        )}
      </Loaded>
    </>
  );
}
