import type { StaffRole } from '../../domain/roles.ts';
import { bigint, date, flag, nullable, oneOf, table, text, timestamp, uuid } from '../engine/table.ts';

export const members = table({
  name: 'members',
  columns: {
    id: uuid,
    username: text,
    email: text,
    first_name: text,
    last_name: text,
    full_name: text,
    bio: nullable(text),
    location: nullable(text),
    work: nullable(text),
    education: nullable(text),
    website: nullable(text),
    date_of_birth: nullable(date),
    created_at: timestamp,
    ordinal: bigint,
    last_active_at: timestamp,
    online_until: nullable(timestamp),
    avatar_id: nullable(uuid),
    wallpaper_id: nullable(uuid),
    email_verified: flag,
    suspended: flag,
    closed: flag,
  },
  key: ['id'],
  indexes: ['(lower(username))', '(id) where suspended'],
});

export const memberRoles = table({
  name: 'member_roles',
  columns: { member_id: uuid, role: oneOf<StaffRole>() },
  key: ['member_id', 'role'],
});
