import type { Action, TargetType } from '../../domain/moderation/moderation.ts';
import {
  bigint,
  integer,
  nullable,
  oneOf,
  real,
  table,
  text,
  texts,
  timestamp,
  uuid,
} from '../engine/table.ts';

const target = { target_type: oneOf<TargetType>(), target_id: uuid, owner_id: uuid };

export const cases = table({
  name: 'moderation_cases',
  description:
    "What awaits a moderator, or has had one: members' reports, and the alerts that screening raises.",
  columns: {
    id: uuid,
    kind: oneOf<'report' | 'alert'>(),
    ...target,
    reporter_id: nullable(uuid),
    reason: nullable(text),
    severity: integer,
    score: nullable(real),
    reasons: texts,
    created_at: timestamp,
    ordinal: bigint,
    action: nullable(oneOf<Action>()),
    closed_at: nullable(timestamp),
  },
  notes: {
    owner_id: 'Whose item it is about.',
    severity: '0 for a report; 1, 2 or 3 for a low, medium or high alert.',
    score: 'From screening, 0 to 1.',
    action: 'What the moderator did. Null while it is open.',
  },
  key: ['id'],
  indexes: ['(kind, severity, ordinal)', '(reporter_id)'],
  // A reported member may be an anonymous stranger, so their id is not exported.
  owner: {
    column: 'reporter_id',
    purge: { set: 'reason = null' },
    exported: {
      as: 'reports',
      select: `target_type, case when target_type <> 'Member' then target_id end as target_id, reason, created_at`,
    },
  },
});

export const moderationLog = table({
  name: 'moderation_log',
  description: 'Each act of a moderator.',
  columns: {
    id: uuid,
    moderator_id: uuid,
    action: oneOf<Action>(),
    ...target,
    case_id: nullable(uuid),
    note: nullable(text),
    created_at: timestamp,
    ordinal: bigint,
  },
  notes: {
    owner_id: 'Whose item it was done to.',
  },
  key: ['id'],
  indexes: ['(ordinal)', '(moderator_id)'],
  owner: {
    column: 'moderator_id',
    purge: { set: 'note = null' },
    exported: { as: 'moderation-notes', select: 'action, target_type, target_id, note, created_at' },
  },
});
