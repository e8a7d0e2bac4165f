import { get, post } from './api.js';
import { badge, button, card, el, field, muted, notify, pager, row, tabs, time } from './dom.js';

const QUEUES = { reports: 'Reports', alerts: 'Screening alerts' };
const TONES = { high: 'bad', medium: 'warn' };
const DONE = {
  dismiss: 'Dismissed.',
  hide: 'Hidden.',
  unhide: 'Shown.',
  delete: 'Deleted.',
  suspend: 'Suspended.',
};

const isHeld = (content) => ['Pending', 'Rejected'].includes(content?.moderationStatus);
const handle = (member) => (member ? `@${member.username}` : 'a former member');

/** By this page's own origin, which need not be the service's public one. */
function nearby(address) {
  const { pathname, search } = new URL(address);
  return pathname + search;
}

function preview({ type, status, url, thumbnailUrl }) {
  if (!url) return badge(`${type}: ${status.toLowerCase()}`);
  if (type === 'video') return el('video', { src: nearby(url), controls: true, preload: 'metadata' });
  const picture = el('img', { src: nearby(thumbnailUrl ?? url), alt: 'The picture in question' });
  return el('a', { href: nearby(url), target: '_blank' }, picture);
}

function actionsFor({ targetType, content }) {
  if (!content) return ['dismiss'];
  if (targetType === 'Member') return ['dismiss', 'suspend'];
  if (content.isHidden) return ['dismiss', 'unhide', 'delete'];
  return ['dismiss', ...(isHeld(content) ? ['unhide'] : []), 'hide', 'delete'];
}

function caseCard(item, act) {
  const { targetType, owner, content, reporter, reason, reasons, severity, createdAt } = item;
  const note = field('Note for the log', { maxLength: 2000 });
  const buttons = actionsFor(item).map((action) =>
    button(action[0].toUpperCase() + action.slice(1), () => act(item, action, note.control.value), {
      className: ['delete', 'suspend'].includes(action) ? 'danger' : '',
    }),
  );
  return card(
    row(
      el('h2', { className: 'grow' }, `${targetType} · ${handle(owner)}`),
      content?.isHidden && badge('hidden'),
      isHeld(content) && badge(`screening: ${content.moderationStatus.toLowerCase()}`),
      severity !== 'none' && badge(severity, TONES[severity]),
      muted(time(createdAt)),
    ),
    content ? content.text && el('blockquote', { dir: 'auto' }, content.text) : muted('It has been deleted.'),
    el('div', { className: 'media' }, content?.media.map(preview)),
    reason && muted(`Reported by ${handle(reporter)}: `, el('bdi', {}, reason)),
    reasons.length > 0 && muted(`Screening found: ${reasons.join(', ')}`),
    row(note, buttons),
  );
}

export async function moderation({ query, signal, reload }) {
  const queue = Object.hasOwn(QUEUES, query.queue) ? query.queue : 'reports';
  const { data, pagination } = await get(`/api/Moderation/${queue}`, { page: query.page ?? 1 }, signal);

  async function act({ id, targetType }, action, note) {
    if (action === 'delete' && !confirm(`Delete this ${targetType.toLowerCase()} for good?`)) return;
    await post(`/api/Moderation/${queue}/${id}/action`, { action, note: note || undefined });
    notify(DONE[action]);
    await reload();
  }

  return [
    tabs('moderation', 'queue', QUEUES, queue),
    pager('moderation', { queue }, data.length, pagination),
    ...data.map((item) => caseCard(item, act)),
  ];
}
