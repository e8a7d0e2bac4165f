import { cleanName } from '../../domain/accounts/names.ts';
import type { Changes } from '../../domain/accounts/profile.ts';
import type { Recorded } from '../../domain/events.ts';
import { fold } from '../../domain/search/text.ts';
import { type Queryable, sql } from '../../platform/postgres/database.ts';
import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import type { Row } from '../engine/table.ts';
import { presenceHandlers } from './presence.ts';
import { signUpHandlers } from './sign-ups.ts';
import { invitations, memberRoles, members, signUps } from './tables.ts';

type Values = Partial<Row<typeof members>>;

const PROFILE_COLUMNS: Record<keyof Changes, keyof Values> = {
  username: 'username',
  firstName: 'first_name',
  lastName: 'last_name',
  fullName: 'full_name',
  bio: 'bio',
  location: 'location',
  work: 'work',
  education: 'education',
  website: 'website',
  dateOfBirth: 'date_of_birth',
};

const CLOSED: Values = {
  username: '',
  email: '',
  first_name: '',
  last_name: '',
  full_name: '',
  folded_name: '',
  bio: null,
  location: null,
  work: null,
  education: null,
  website: null,
  date_of_birth: null,
  online_until: null,
  avatar_id: null,
  wallpaper_id: null,
  email_verified: false,
  suspended: true,
  closed: true,
};

/** Cleaned here as well as on the way in, since the log may be older than that rule. */
function nameColumns({ firstName, lastName, fullName }: Changes): Values {
  return {
    ...(firstName !== undefined && { first_name: cleanName(firstName) }),
    ...(lastName !== undefined && { last_name: cleanName(lastName) }),
    ...(fullName !== undefined && { full_name: cleanName(fullName), folded_name: fold(fullName) }),
  };
}

/** The member whom an event would change, if it is of a kind that must leave a closed account alone. */
function subjectOf({ type, data }: Recorded): string[] {
  if (type === 'ModeratorActed') return [data.targetId];
  const isAboutMember =
    type === 'ProfileChanged' ||
    type === 'EmailChanged' ||
    type === 'EmailVerified' ||
    type === 'PictureChanged' ||
    type === 'RoleGranted';
  return isAboutMember ? [data.memberId] : [];
}

async function closedAmong(tx: Queryable, ids: readonly string[]): Promise<Set<string>> {
  if (ids.length === 0) return new Set();
  const rows = await tx.query<{ id: string }>(sql`select id from members where id = any(${ids}) and closed`);
  return new Set(rows.map(({ id }) => id));
}

function handlers(closed: Set<string>): ProjectionHandlers {
  function change(rows: Rows, id: string, values: Values): void {
    if (!closed.has(id)) rows.patch(members, { id }, values);
  }

  return {
    MemberRegistered({ data, time, ordinal, metadata }, rows) {
      rows.put(members, {
        id: data.memberId,
        username: data.username ?? '',
        email: data.email ?? '',
        first_name: '',
        last_name: '',
        full_name: '',
        folded_name: '',
        ...nameColumns(data),
        date_of_birth: data.dateOfBirth,
        created_at: time,
        ordinal,
        last_active_at: time,
        imported: metadata.importedAt !== undefined,
      });
    },
    ImportedMemberInvited: ({ data, time }, rows) =>
      rows.patch(members, { id: data.memberId }, { invited_at: time }),
    ProfileChanged({ data: { memberId, changes = {} } }, rows) {
      const values = Object.entries(changes).map(([name, value]) => [
        PROFILE_COLUMNS[name as keyof Changes],
        value,
      ]);
      if (values.length > 0)
        change(rows, memberId, { ...Object.fromEntries(values), ...nameColumns(changes) });
    },
    EmailChanged: ({ data }, rows) =>
      change(rows, data.memberId, { email: data.email ?? '', email_verified: false }),
    EmailVerified: ({ data }, rows) => change(rows, data.memberId, { email_verified: true }),
    PictureChanged({ data: { memberId, slot, mediaId = null } }, rows) {
      change(rows, memberId, slot === 'Avatar' ? { avatar_id: mediaId } : { wallpaper_id: mediaId });
    },
    ModeratorActed({ data: { action, targetId } }, rows) {
      if (action === 'suspend' || action === 'reinstate')
        change(rows, targetId, { suspended: action === 'suspend' });
    },
    RoleGranted({ data: { memberId, role } }, rows) {
      if (!closed.has(memberId)) rows.put(memberRoles, { member_id: memberId, role });
    },
    RoleRevoked: ({ data }, rows) => rows.remove(memberRoles, { member_id: data.memberId, role: data.role }),
    MemberDataPurged({ data: { memberId } }, rows) {
      closed.add(memberId);
      rows.patch(members, { id: memberId }, CLOSED);
    },
  };
}

export const accountsProjection: Projection = {
  name: 'members',
  version: 2,
  tables: [members, memberRoles, signUps, invitations],
  on: async (events, tx) => [
    handlers(await closedAmong(tx, events.flatMap(subjectOf))),
    presenceHandlers,
    signUpHandlers,
  ],
};
