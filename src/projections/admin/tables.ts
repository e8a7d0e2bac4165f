import type { Change } from '../../domain/admin/settings.ts';
import { bigint, integer, json, nullable, table, text, timestamp, uuid, uuids } from '../engine/table.ts';

export const settingChanges = table({
  name: 'setting_changes',
  description: 'Each change that an admin made to the application settings.',
  columns: { ordinal: bigint, admin_id: uuid, changed_at: timestamp, changes: json<Change[]>() },
  notes: {
    changes: 'A list of `name`, `from` and `to`.',
  },
  key: ['ordinal'],
  owner: { column: 'admin_id', purge: 'keep', exported: false },
});

export const indexedEvents = table({
  name: 'indexed_events',
  description:
    'A row for each event, by which admins search the log. It is found again by stream and revision, which a restore keeps.',
  columns: { ordinal: bigint, type: text, stream: text, revision: integer, ids: uuids },
  notes: {
    revision: 'Its number in its stream, from 0.',
    ids: 'The ids that the event names.',
  },
  key: ['ordinal'],
  owner: 'none',
  indexes: ['using gin (ids)'],
});

export const auditLog = table({
  name: 'audit_log',
  description: 'An act of the staff. It has no actor if the operator or Kith itself did it.',
  columns: {
    id: uuid,
    ordinal: bigint,
    created_at: timestamp,
    type: text,
    actor_id: nullable(uuid),
    /** The member whom it was done to. */
    member_id: nullable(uuid),
    facts: json<Record<string, unknown>>(),
    /** Why they were impersonated. */
    reason: nullable(text),
  },
  key: ['ordinal'],
  indexes: ['(actor_id, ordinal)', '(member_id, ordinal)'],
  owner: { column: 'member_id', purge: { set: 'reason = null' }, exported: false },
});
