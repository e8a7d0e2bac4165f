import type { Outcome } from '../../domain/moderation/appeal.ts';
import type { Action, CaseType, Sanction, TargetType } from '../../domain/moderation/moderation.ts';
import {
  bigint,
  flag,
  integer,
  nullable,
  oneOf,
  real,
  table,
  text,
  texts,
  timestamp,
  uuid,
  uuids,
} from '../engine/table.ts';

/** A wave is its own owner. */
const target = { target_type: oneOf<CaseType>(), target_id: uuid, owner_id: uuid };
const sanctioned = { ...target, target_type: oneOf<TargetType>(), action: oneOf<Sanction>() };

export const cases = table({
  name: 'moderation_cases',
  description:
    'All reports and alerts about one target, from the first of them, whose id it has, until a moderator acts.',
  columns: {
    id: uuid,
    ...target,
    has_report: flag,
    has_alert: flag,
    severity: integer,
    score: nullable(real),
    reasons: texts,
    created_at: timestamp,
    raised_at: timestamp,
    ordinal: bigint,
    action: nullable(oneOf<Action>()),
    closed_at: nullable(timestamp),
  },
  key: ['id'],
  indexes: ['(severity, ordinal)', '(target_id)', '(owner_id)'],
  owner: { column: 'owner_id', purge: 'keep', exported: false },
});

export const reports = table({
  name: 'moderation_reports',
  description: "A member's report, or an alert, which has no reporter.",
  columns: {
    id: uuid,
    case_id: uuid,
    target_type: oneOf<CaseType>(),
    target_id: uuid,
    reporter_id: nullable(uuid),
    request_id: nullable(uuid),
    reason: nullable(text),
    created_at: timestamp,
    ordinal: bigint,
  },
  notes: { request_id: 'The request that filed it, whose events are kept from an admin whom it is about.' },
  key: ['id'],
  indexes: ['(case_id, ordinal)', '(reporter_id, target_id)'],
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

export const evidence = table({
  name: 'moderation_evidence',
  description:
    'An item as it was reported. The one exception to erasure: it outlasts its author, and expires by itself.',
  columns: {
    id: uuid,
    case_id: uuid,
    text,
    source_ids: uuids,
    media_ids: uuids,
    created_at: timestamp,
    ordinal: bigint,
  },
  key: ['id'],
  indexes: ['(case_id, ordinal)'],
  owner: 'none',
});

export const sanctions = table({
  name: 'sanctions',
  description: 'A warning, removal or suspension, as its member is told it.',
  columns: {
    id: uuid,
    ...sanctioned,
    reason: nullable(text),
    until: nullable(timestamp),
    is_lifted: flag,
    created_at: timestamp,
    ordinal: bigint,
  },
  key: ['id'],
  indexes: ['(owner_id, ordinal)', '(target_id)', '(until) where until is not null and not is_lifted'],
  owner: {
    column: 'owner_id',
    purge: 'delete',
    exported: { as: 'sanctions', select: 'id, action, target_type, target_id, reason, until, created_at' },
  },
});

export const appeals = table({
  name: 'appeals',
  description: "A member's appeal against the sanction whose id it has.",
  columns: {
    id: uuid,
    ...sanctioned,
    message: text,
    created_at: timestamp,
    ordinal: bigint,
    outcome: nullable(oneOf<Outcome>()),
    answer: nullable(text),
    decided_at: nullable(timestamp),
  },
  key: ['id'],
  indexes: ['(owner_id)', '(ordinal)'],
  owner: {
    column: 'owner_id',
    purge: 'delete',
    exported: { as: 'appeals', select: 'id, message, outcome, answer, created_at' },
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
  indexes: ['(ordinal)', '(moderator_id)', '(target_id)', '(owner_id)'],
  owner: {
    column: 'moderator_id',
    purge: { set: 'note = null' },
    exported: { as: 'moderation-notes', select: 'action, target_type, target_id, note, created_at' },
  },
});
