import { get, post } from './api.js';
import { badge, button, card, el, every, link, muted, number, row, table, time } from './dom.js';

const STATUS = '/api/admin/projections';
const REBUILD = `${STATUS}/rebuild`;
const PROGRESS_EVERY_MS = 1000;
const STATUS_EVERY_MS = 20_000;
/** A long rebuild is then looked at only with the status, to spare the admin's rate limit. */
const MOST_QUICK_LOOKS = 120;
const TONES = { current: 'good', behind: 'warn', halted: 'bad', missing: 'bad' };

const isUnderWay = (run) => run?.state === 'Queued' || run?.state === 'Running';

function standing({ name, state, lag, halt }) {
  const fault =
    halt &&
    muted(`${halt.type} in `, link(halt.stream, 'events', { stream: halt.stream }), `: ${halt.reason}`);
  const behind = lag.events > 0 ? `${number(lag.events)} events, ${number(lag.seconds)} s` : 'None';
  return [el('strong', {}, name), [badge(state, TONES[state]), fault], behind];
}

function describeRun(run) {
  if (!run) return [muted('A rebuild replays the log into new tables, while the old ones go on serving.')];
  const what = run.names?.join(', ') ?? 'everything';
  if (run.state === 'Succeeded') return [el('p', {}, `Rebuilt ${what}, `, time(run.finishedAt))];
  if (run.state === 'Failed')
    return [el('p', {}, badge('failed', 'bad'), ` Rebuilding ${what}: ${run.failure}`)];
  const bar = el('progress', { max: 100, ariaLabel: 'Rebuild' });
  if (!run.progress) return [el('p', {}, `Rebuilding ${what}: ${run.state.toLowerCase()}`), bar];
  const { stage, percent, secondsLeft } = run.progress;
  bar.value = percent;
  const left = secondsLeft ? `, about ${number(Math.ceil(secondsLeft))} s left` : '';
  return [el('p', {}, `Rebuilding ${what}: ${stage} at ${Math.floor(percent)}%${left}`), bar];
}

export async function projections({ signal }) {
  const progress = el('div', { className: 'grow' });
  const tables = el('div');
  let run;
  let quickLooks = 0;

  function showRun({ data }) {
    if (data?.id !== run?.id) quickLooks = 0;
    run = data;
    progress.replaceChildren(...describeRun(run));
  }

  const rebuildButton = (label, names, properties) =>
    button(label, async () => showRun(await post(REBUILD, { names })), properties);

  async function showStatus() {
    const { tracks, reactors } = (await get(STATUS, {}, signal)).data;
    const trackRows = tracks.map((track) => [
      ...standing(track),
      track.projections.map(({ name }) => name).join(', '),
      rebuildButton('Rebuild', [track.name], {
        id: `rebuild-${track.name}`,
        ariaLabel: `Rebuild ${track.name}`,
      }),
    ]);
    const focused = tables.contains(document.activeElement) && document.activeElement.id;
    tables.replaceChildren(
      card(table(['Track', 'State', 'Lag', 'Projections', 'Action'], trackRows)),
      card(table(['Reactor', 'State', 'Lag'], reactors.map(standing))),
    );
    if (focused) document.getElementById(focused)?.focus();
  }

  const showLatestRun = () => get(REBUILD, {}, signal).then(showRun);
  const showAll = () => Promise.all([showStatus(), showLatestRun()]);
  await showAll();
  every(STATUS_EVERY_MS, signal, showAll);
  every(PROGRESS_EVERY_MS, signal, async () => {
    if (!isUnderWay(run) || ++quickLooks > MOST_QUICK_LOOKS) return;
    await showLatestRun();
    if (!isUnderWay(run)) await showStatus();
  });
  return [card(row(progress, rebuildButton('Rebuild all', undefined, { className: 'primary' }))), tables];
}
