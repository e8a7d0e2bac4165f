import type { Recorded } from '../../domain/events.ts';
import { SEVERITIES, type Target } from '../../domain/moderation/moderation.ts';
import type { Numbered, Projection, ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import type { Row } from '../engine/table.ts';
import { cases, moderationLog } from './tables.ts';

function targetColumns(target: Target): Pick<Row<typeof cases>, 'target_type' | 'target_id' | 'owner_id'> {
  return { target_type: target.targetType, target_id: target.targetId, owner_id: target.ownerId };
}

function raiseAlert(
  { id, data, time, ordinal }: Recorded<'ItemScreened' | 'ItemFlagged'> & Numbered,
  rows: Rows,
): void {
  if (data.severity === 'none') return;
  rows.put(cases, {
    id,
    kind: 'alert',
    ...targetColumns(data),
    severity: SEVERITIES.indexOf(data.severity),
    score: data.score,
    reasons: data.reasons,
    created_at: time,
    ordinal,
  });
}

const handlers: ProjectionHandlers = {
  ReportFiled({ data, time, ordinal }, rows) {
    rows.put(cases, {
      id: data.reportId,
      kind: 'report',
      ...targetColumns(data),
      reporter_id: data.reporterId,
      reason: data.reason,
      severity: 0,
      reasons: [],
      created_at: time,
      ordinal,
    });
  },
  ItemScreened: raiseAlert,
  ItemFlagged: raiseAlert,
  ModeratorActed({ id, data, time, ordinal }, rows) {
    const { moderatorId, action, caseId, note } = data;
    rows.put(moderationLog, {
      id,
      moderator_id: moderatorId,
      action,
      ...targetColumns(data),
      case_id: caseId,
      note,
      created_at: time,
      ordinal,
    });
    if (caseId) rows.patch(cases, { id: caseId }, { action, closed_at: time });
  },
};

export const moderationProjection: Projection = {
  name: 'moderation',
  version: 1,
  tables: [cases, moderationLog],
  on: [handlers],
};
