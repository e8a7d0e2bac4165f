import type { StaffRole } from '../../domain/accounts/roles.ts';
import {
  bigint,
  counter,
  date,
  flag,
  integer,
  nullable,
  oneOf,
  table,
  text,
  timestamp,
  uuid,
} from '../engine/table.ts';

export const members = table({
  name: 'members',
  description:
    'Everyone who has ever signed up. A closed account keeps its row, so count `where not closed`.',
  columns: {
    id: uuid,
    username: text,
    email: text,
    first_name: text,
    last_name: text,
    full_name: text,
    folded_name: text,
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
    /** Out of sight, and kept from signing in. So is whoever awaits approval or has left. */
    suspended: flag,
    closed: flag,
    imported: flag,
    invited_at: nullable(timestamp),
  },
  notes: {
    imported: 'They came by `kith import`.',
    invited_at: 'When an imported member was last mailed their invitation.',
    folded_name: 'The full name as it is searched.',
    online_until: 'Until when they count as online.',
    suspended: 'Also true of a closed account.',
    last_active_at: 'When they were last seen, or else when they joined.',
  },
  key: ['id'],
  indexes: ['(lower(username))', '(id) where suspended', '(ordinal)'],
  owner: {
    column: 'id',
    purge: 'by events',
    exported: {
      as: 'profile',
      select: `id, username, email, first_name, last_name, full_name, bio, location, work, education, website,
        date_of_birth, created_at, last_active_at, avatar_id, wallpaper_id, email_verified,
        (select chosen from preferences where member_id = members.id) as preferences`,
    },
  },
});

export const memberRoles = table({
  name: 'member_roles',
  description: 'The roles of the staff. An ordinary member has no row.',
  columns: { member_id: uuid, role: oneOf<StaffRole>() },
  key: ['member_id', 'role'],
  owner: { column: 'member_id', purge: 'delete', exported: false },
});

export const signUps = table({
  name: 'sign_ups',
  description:
    'A member who signed up by themselves, and so was a newcomer. Seeded and imported members have no row.',
  columns: {
    member_id: uuid,
    created_at: timestamp,
    is_waiting: flag,
    trusted: flag,
    wave_id: nullable(uuid),
    invitation_id: nullable(uuid),
    address: nullable(text),
  },
  key: ['member_id'],
  indexes: ['(wave_id) where wave_id is not null'],
  owner: { column: 'member_id', purge: 'delete', exported: { as: 'sign-up', select: 'address, created_at' } },
});

export const invitations = table({
  name: 'invitations',
  description: 'A code with which others can sign up.',
  columns: {
    id: uuid,
    inviter_id: uuid,
    max_uses: integer,
    uses: counter,
    is_withdrawn: flag,
    expires_at: timestamp,
    created_at: timestamp,
    ordinal: bigint,
  },
  key: ['id'],
  indexes: ['(inviter_id, ordinal)'],
  owner: { column: 'inviter_id', purge: 'delete', exported: false },
});
