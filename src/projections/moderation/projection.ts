import type { Action, CaseType, Sanction } from '../../domain/moderation/moderation.ts';
import { sql } from '../../platform/postgres/database.ts';
import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import { caseHandlers } from './cases.ts';
import { appeals, cases, evidence, moderationLog, reports, sanctions } from './tables.ts';

const LIFTED_BY: Partial<Record<Action, Sanction>> = { unhide: 'hide', reinstate: 'suspend' };

function targetColumns<Type extends CaseType>(target: {
  targetType: Type;
  targetId: string;
  ownerId: string;
}): { target_type: Type; target_id: string; owner_id: string } {
  return { target_type: target.targetType, target_id: target.targetId, owner_id: target.ownerId };
}

const handlers: ProjectionHandlers = {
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
    const lifted = LIFTED_BY[action];
    if (lifted)
      rows.run(
        sql`update sanctions set is_lifted = true where target_id = ${data.targetId} and action = ${lifted}`,
      );
  },
  WaveDecided({ id, data: { waveId, moderatorId, action }, time, ordinal }, rows) {
    const wave = targetColumns({ targetType: 'Wave', targetId: waveId, ownerId: waveId });
    rows.put(moderationLog, {
      id,
      moderator_id: moderatorId,
      action,
      ...wave,
      case_id: waveId,
      created_at: time,
      ordinal,
    });
  },
  SanctionIssued({ data, time, ordinal }, rows) {
    const { sanctionId: id, action, reason, until } = data;
    rows.put(sanctions, { id, ...targetColumns(data), action, reason, until, created_at: time, ordinal });
  },
  AppealFiled({ data, time, ordinal }, rows) {
    const { sanctionId: id, action, message = '' } = data;
    rows.put(appeals, { id, ...targetColumns(data), action, message, created_at: time, ordinal });
  },
  AppealDecided({ data: { sanctionId: id, outcome, answer = null }, time }, rows) {
    rows.patch(appeals, { id }, { outcome, answer, decided_at: time });
    if (outcome === 'Accepted') rows.patch(sanctions, { id }, { is_lifted: true });
  },
};

export const moderationProjection: Projection = {
  name: 'moderation',
  version: 2,
  tables: [cases, reports, evidence, moderationLog, sanctions, appeals],
  on: [caseHandlers, handlers],
};
