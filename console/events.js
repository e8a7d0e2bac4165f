import { get } from './api.js';
import { button, card, el, every, field, form, link, muted, row, table, tableRow, time } from './dom.js';

const EVENTS = '/api/admin/events';
const PAGE_SIZE = 50;
/** One call searches only a stretch of the log, so finding a rare event can take several. */
const MOST_CALLS_A_PRESS = 20;
const FOLLOW_EVERY_MS = 10_000;
const MOST_ROWS = 1000;

function eventRow({ position, time: at, type, stream, revision, data, metadata }) {
  const { requestId } = metadata;
  const content = el('pre', {}, JSON.stringify({ position, revision, data, metadata }, null, 2));
  return tableRow([
    time(at),
    el('details', {}, el('summary', {}, type), content),
    el('code', {}, link(stream, 'events', { stream })),
    requestId && el('code', {}, link(requestId.slice(0, 8), 'events', { requestId })),
  ]);
}

function filterForm({ stream = '', requestId = '', type = '' }) {
  function search(filter) {
    location.hash = `events?${new URLSearchParams(Object.entries(filter).filter(([, value]) => value))}`;
  }
  return form(
    search,
    field('Stream', { name: 'stream', value: stream, placeholder: 'post-*' }),
    field('Request', { name: 'requestId', value: requestId, placeholder: 'X-Request-Id' }),
    field('Type', { name: 'type', value: type, placeholder: 'PostCreated' }),
    el('button', { className: 'primary' }, 'Search'),
  );
}

export async function events({ query, signal }) {
  const results = table(['Time', 'Event', 'Stream', 'Request'], []);
  const [rows] = results.tBodies;
  const place = el('p', { className: 'muted grow' });
  let page = { nextAfter: '0', hasNext: true };
  let loading;

  async function loadPage() {
    let found = 0;
    for (let calls = 0; calls < MOST_CALLS_A_PRESS && found < PAGE_SIZE; calls++) {
      page = (await get(EVENTS, { ...query, after: page.nextAfter, pageSize: PAGE_SIZE }, signal)).data;
      rows.append(...page.items.map(eventRow));
      found += page.items.length;
      if (!page.hasNext) break;
    }
    while (rows.children.length > MOST_ROWS) rows.firstChild.remove();
    place.textContent = page.hasNext
      ? 'The log goes on.'
      : 'This is the end of the log. New events appear here.';
  }

  function load() {
    loading ??= loadPage().finally(() => {
      loading = undefined;
    });
    return loading;
  }

  async function skipToNow() {
    await loading;
    page = { nextAfter: (await get(EVENTS, { pageSize: 1 }, signal)).data.head, hasNext: false };
    rows.replaceChildren();
    await load();
  }

  const filters = card(filterForm(query), muted('Oldest first. Personal fields are left out.'));
  const fault = await load().catch((error) => error);
  if (fault) return [filters, el('p', { role: 'alert' }, fault.message)];
  every(FOLLOW_EVERY_MS, signal, async () => page.hasNext || load());
  return [filters, card(results, row(place, button('More', load), button('Skip to now', skipToNow)))];
}
