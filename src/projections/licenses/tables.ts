import { bigint, nullable, table, text, texts, timestamp, uuid } from '../engine/table.ts';

export const licenses = table({
  name: 'licenses',
  description:
    'Licences that admins have issued. The signed key is not kept: signing the same row again gives the same key.',
  columns: {
    id: uuid,
    admin_id: uuid,
    licensee: text,
    plan: text,
    features: texts,
    issued_at: timestamp,
    ordinal: bigint,
    expires_at: nullable(timestamp),
    revoked_at: nullable(timestamp),
    holder_id: nullable(uuid),
    activated_at: nullable(timestamp),
  },
  notes: {
    holder_id: 'The member who activated it.',
  },
  key: ['id'],
  indexes: ['(ordinal)', '(holder_id)'],
  owner: {
    column: 'holder_id',
    purge: { set: 'holder_id = null, activated_at = null' },
    exported: { as: 'licenses', select: 'id, licensee, plan, features, expires_at, activated_at' },
  },
});
