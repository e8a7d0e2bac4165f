import { call, get, post } from './api.js';
import { button, card, el, notify, number, pager, row, table, tabs, time } from './dom.js';

const JOBS = '/api/admin/jobs';
const STATES = ['Failed', 'Retrying', 'Running', 'Waiting'];

export async function jobs({ query: { state = 'Failed', page = 1 }, signal, reload }) {
  const [{ data, pagination }, summary] = await Promise.all([
    get(JOBS, { state, page, limit: 50 }, signal),
    get(`${JOBS}/summary`, {}, signal),
  ]);

  function labelOf(wanted) {
    const total = summary.data.reduce((sum, each) => sum + (each.state === wanted ? each.count : 0), 0);
    return [wanted, `${wanted} (${number(total)})`];
  }

  async function retry({ id }) {
    await post(`${JOBS}/${id}/retry`);
    notify('The job is due again.');
    await reload();
  }

  async function discard({ id, name }) {
    if (!confirm(`Discard this ${name} job? Its work will never be done.`)) return;
    await call('DELETE', `${JOBS}/${id}`);
    notify('Discarded.');
    await reload();
  }

  const rows = data.map((job) => [
    el('details', {}, el('summary', {}, job.name), el('pre', {}, JSON.stringify(job.payload, null, 2))),
    time(job.createdAt),
    `${job.attempts} of ${job.maxAttempts}`,
    job.lastError,
    row(
      ['Failed', 'Retrying'].includes(job.state) && button('Retry', () => retry(job)),
      job.state === 'Failed' && button('Discard', () => discard(job), { className: 'danger' }),
    ),
  ]);
  return [
    tabs('jobs', 'state', Object.fromEntries(STATES.map(labelOf)), state),
    pager('jobs', { state }, rows.length, pagination),
    rows.length > 0 && card(table(['Job', 'Created', 'Attempts', 'Last error', 'Actions'], rows)),
  ];
}
