import type { Recorded } from '../../domain/events.ts';
import { type Assessment, type CaseType, SEVERITIES } from '../../domain/moderation/moderation.ts';
import { type Sql, sql } from '../../platform/postgres/database.ts';
import type { Numbered, ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import { cases, evidence } from './tables.ts';

interface ReportOrAlert extends Partial<Assessment> {
  readonly id: string;
  readonly targetType: CaseType;
  readonly targetId: string;
  readonly ownerId: string;
  readonly reporterId?: string;
  readonly requestId?: string;
  readonly reason?: string;
}

const isOpenFor = (targetId: string): Sql => sql`target_id = ${targetId} and closed_at is null`;

function addToCase(rows: Rows, { time, ordinal }: Numbered & { time: string }, entry: ReportOrAlert): void {
  const { id, targetType, targetId, ownerId, reporterId, requestId, reason, score, reasons = [] } = entry;
  rows.run(sql`
    insert into moderation_cases (id, target_type, target_id, owner_id, severity, reasons, created_at, raised_at, ordinal)
    select ${id}, ${targetType}, ${targetId}, ${ownerId}, 0, '{}', ${time}, ${time}, ${ordinal}
    where not exists (select from moderation_cases where ${isOpenFor(targetId)})`);
  rows.run(sql`
    with joined as (
      update moderation_cases set raised_at = ${time},
        has_report = has_report or ${Boolean(reporterId)}, has_alert = has_alert or ${!reporterId},
        severity = greatest(severity, ${SEVERITIES.indexOf(entry.severity ?? 'none')}), score = greatest(score, ${score}),
        reasons = reasons || array(select found from unnest(${reasons}::text[]) found where found <> all(reasons))
      where ${isOpenFor(targetId)} returning id)
    insert into moderation_reports (id, case_id, target_type, target_id, reporter_id, request_id, reason, created_at, ordinal)
    select ${id}, id, ${targetType}, ${targetId}, ${reporterId}, ${requestId}, ${reason}, ${time}, ${ordinal} from joined
    on conflict do nothing`);
}

function raiseAlert(event: Recorded<'ItemScreened' | 'ItemFlagged'> & Numbered, rows: Rows): void {
  if (event.data.severity !== 'none') addToCase(rows, event, { ...event.data, id: event.id });
}

export const caseHandlers: ProjectionHandlers = {
  ReportFiled: (event, rows) =>
    addToCase(rows, event, { ...event.data, id: event.data.reportId, requestId: event.metadata.requestId }),
  ItemScreened: raiseAlert,
  ItemFlagged: raiseAlert,
  WaveNoticed(event, rows) {
    const { waveId: id, sign } = event.data;
    rows.patch(cases, { id }, { action: null, closed_at: null });
    addToCase(rows, event, {
      id,
      targetType: 'Wave',
      targetId: id,
      ownerId: id,
      severity: 'high',
      reasons: [sign],
    });
  },
  WaveDecided: ({ data, time }, rows) =>
    rows.patch(cases, { id: data.waveId }, { action: data.action, closed_at: time }),
  // In format 1 each report was a case, so `caseId` may be that of a later report.
  ModeratorActed({ data: { caseId, action }, time }, rows) {
    if (!caseId) return;
    rows.run(sql`
      update moderation_cases set action = ${action}, closed_at = ${time}
      where id = (select case_id from moderation_reports where id = ${caseId})`);
  },
  EvidenceKept({ data: { evidenceId, targetId, text = '', sourceIds, mediaIds }, time, ordinal }, rows) {
    rows.run(sql`
      insert into moderation_evidence (id, case_id, text, source_ids, media_ids, created_at, ordinal)
      select ${evidenceId}, id, ${text}, ${sourceIds}, ${mediaIds}, ${time}, ${ordinal}
      from moderation_cases where target_id = ${targetId} order by ordinal desc limit 1`);
  },
  EvidenceExpired: ({ data }, rows) => rows.remove(evidence, { id: data.evidenceId }),
};
