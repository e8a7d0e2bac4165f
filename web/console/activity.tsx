import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import { formatNumber } from '../shared/display.tsx';
import { useLoad } from '../shared/load.ts';
import { Loaded } from '../shared/loaded.tsx';
import { chosen, type Query, Tabs } from '../shared/router.tsx';
import { kith } from '../shared/session.ts';

const PERIODS = { week: '7 days', month: '30 days', year: 'Year' };
const STANDING = [
  ['users', 'Members'],
  ['friendships', 'Friendships'],
  ['posts', 'Posts'],
  ['openReports', 'Open reports'],
  ['openAlerts', 'Open alerts'],
] as const;
const CHARTED = [
  ['activeUsers', 'Active members'],
  ['registrations', 'Sign-ups'],
  ['posts', 'Posts'],
  ['comments', 'Comments'],
  ['reactions', 'Reactions'],
  ['messages', 'Messages'],
] as const;

const shortDate = (date: string): string =>
  new Date(date).toLocaleDateString([], { month: 'short', day: 'numeric', timeZone: 'UTC' });

function Figure({ label, value }: { label: string; value: number }): VNode {
  return (
    <div>
      <h2 class="muted">{label}</h2>
      <p class="figure">{formatNumber(value)}</p>
    </div>
  );
}

function Chart({ label, days }: { label: string; days: { date: string; value: number }[] }): VNode {
  const peak = days.reduce((best, day) => (day.value > best.value ? day : best));
  const summary = peak.value > 0 ? `Peak ${formatNumber(peak.value)} on ${peak.date}` : 'None';
  return (
    <>
      <div class="chart" role="img" aria-label={`${label} by day. ${summary}`}>
        {days.map(({ date, value }) => (
          <span
            key={date}
            title={`${date}: ${formatNumber(value)}`}
            style={{ height: `${(100 * value) / (peak.value || 1)}%` }}
          />
        ))}
      </div>
      <p class="axis muted">
        <span>{days[0]?.date}</span>
        <span>{summary}</span>
        <span>{days.at(-1)?.date}</span>
      </p>
    </>
  );
}

export function Activity({ query }: { query: Query }): VNode {
  const period = chosen(PERIODS, query.period ?? 'month');
  const overview = useLoad(
    (signal) => dataOf(kith.GET('/api/admin/dashboard/overview', { params: { query: { period } }, signal })),
    [period],
  );
  return (
    <>
      <Tabs name="period" options={PERIODS} current={period} />
      <Loaded from={overview}>
        {({ current, totals, series }) => (
          <>
            <div class="tiles">
              {STANDING.map(([name, label]) => (
                <section key={name} class="card">
                  <Figure label={label} value={current[name]} />
                </section>
              ))}
            </div>
            <div class="columns">
              {CHARTED.map(([name, label]) => (
                <section key={name} class="card">
                  <Figure label={label} value={totals[name]} />
                  <Chart
                    label={label}
                    days={series.map((day) => ({ date: shortDate(day.date), value: day[name] }))}
                  />
                </section>
              ))}
            </div>
          </>
        )}
      </Loaded>
    </>
  );
}
