import type { RowDifference, TableDifference } from '../../projections/engine/compare.ts';
import { describeHalt } from '../../projections/engine/faults.ts';
import type { Rebuilt } from '../../projections/engine/rebuild.ts';
import type { Snapshot } from '../../projections/engine/snapshot.ts';
import { type FollowerStatus, MOST_EVENTS_COUNTED, type Status } from '../../projections/engine/status.ts';
import type { Verified } from '../../projections/engine/verify.ts';
import { counted } from '../run.ts';

function followerLines(kind: string, { name, state, position, lag, halt }: FollowerStatus): string[] {
  const atLeast = lag.events >= MOST_EVENTS_COUNTED ? 'at least ' : '';
  const waiting = lag.events > 0 ? `; lag ${atLeast}${counted(lag.events, 'event')}, ${lag.seconds} s` : '';
  const line = `${`${kind} ${name}`.padEnd(28)} ${state.padEnd(8)} position ${position}${waiting}`;
  return halt ? [line, `  Halted at ${describeHalt(halt)}`] : [line];
}

export function statusReport({
  head,
  tracks: groups,
  reactors,
  cursors,
}: Status & { cursors: readonly FollowerStatus[] }): string[] {
  return [
    `The log's head is at position ${head}.`,
    ...groups.flatMap((group) => [
      ...followerLines('track', group),
      ...group.projections.map(
        ({ name, version, isRebuilding }) =>
          `  ${name.padEnd(26)} version ${version}${isRebuilding ? ', being rebuilt' : ''}`,
      ),
    ]),
    ...reactors.flatMap((reactor) => followerLines('reactor', reactor)),
    ...cursors.flatMap((cursor) => followerLines('cursor', cursor)),
  ];
}

export function rebuildReport({ tracks: groups }: { tracks: readonly Rebuilt[] }): string[] {
  return groups.map(
    ({ projections, events, seconds }) =>
      `Rebuilt ${projections.join(', ')} from ${counted(events, 'event')} in ${seconds.toFixed(1)} s.`,
  );
}

/** As JSON, so that members' text cannot pass for a line of the report. */
function rowLines({ key, live, replayed }: RowDifference): string[] {
  const shown = (values: object | null): string => (values ? JSON.stringify(values) : 'no such row');
  return [`    ${shown(key)}`, `      live:     ${shown(live)}`, `      replayed: ${shown(replayed)}`];
}

function tableLines({ table, missing, unexpected, changed, examples }: TableDifference): string[] {
  const more = missing + unexpected + changed - examples.length;
  return [
    `  ${table}: ${changed} changed, ${missing} missing, ${unexpected} unexpected`,
    ...examples.flatMap(rowLines),
    ...(more > 0 ? [`    and ${more} more`] : []),
  ];
}

export function verifyReport({ tracks: groups }: { tracks: readonly Verified[] }): string[] {
  return groups.flatMap(({ projections, events, differences }) => [
    `${projections.join(', ')}: ${differences.length > 0 ? 'NOT the' : 'the'} same as a replay of ${counted(events, 'event')}.`,
    ...differences.flatMap(tableLines),
  ]);
}

export function snapshotReport({ schema, at, events, tables }: Snapshot): string[] {
  return [
    `The schema "${schema}" holds ${counted(tables.length, 'table')} as of ${at}, from ${counted(events, 'event')}.`,
    'Each table says what its rows are in its SQL comment. Read it before counting: some keep a row for each side.',
    'For the address of the database, run "kith projections url".',
  ];
}
