import { get } from './api.js';
import { card, el, muted, number, row, tabs } from './dom.js';

const PERIODS = { week: '7 days', month: '30 days', year: 'Year' };
const STANDING = {
  users: 'Members',
  friendships: 'Friendships',
  posts: 'Posts',
  openReports: 'Open reports',
  openAlerts: 'Open alerts',
};
const CHARTED = {
  activeUsers: 'Active members',
  registrations: 'Sign-ups',
  posts: 'Posts',
  comments: 'Comments',
  reactions: 'Reactions',
  messages: 'Messages',
};

const figure = (label, value) => [el('h2', {}, label), el('p', { className: 'figure' }, number(value))];
const shortDate = (date) =>
  new Date(date).toLocaleDateString(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });

function chart(series, name) {
  const peak = series.reduce((best, day) => (day[name] > best[name] ? day : best));
  const bars = series.map((day) => {
    const bar = el('span', { title: `${shortDate(day.date)}: ${number(day[name])}` });
    bar.style.height = `${(100 * day[name]) / (peak[name] || 1)}%`;
    return bar;
  });
  const summary = peak[name] > 0 ? `Peak ${number(peak[name])} on ${shortDate(peak.date)}` : 'None';
  return [
    el('div', { className: 'chart', role: 'img', ariaLabel: `${CHARTED[name]} by day. ${summary}` }, bars),
    row(muted(shortDate(series[0].date)), muted(summary), muted(shortDate(series.at(-1).date))),
  ];
}

export async function activity({ query: { period = 'month' }, signal }) {
  const { data } = await get('/api/admin/dashboard/overview', { period }, signal);
  const standing = Object.entries(STANDING).map(([name, label]) => card(figure(label, data.current[name])));
  const charts = Object.entries(CHARTED).map(([name, label]) =>
    card(figure(label, data.totals[name]), chart(data.series, name)),
  );
  return [
    el('div', { className: 'tiles' }, standing),
    tabs('activity', 'period', PERIODS, period),
    el('div', { className: 'charts' }, charts),
  ];
}
