import type { Projection } from '../engine/projection.ts';
import { presenceHandlers } from './presence.ts';
import { memberRoles, members } from './tables.ts';

export const membersProjection: Projection = {
  name: 'members',
  version: 1,
  tables: [members, memberRoles],
  on: {
    MemberRegistered({ data, time, ordinal }, rows) {
      rows.put(members, {
        id: data.memberId,
        username: data.username ?? '',
        email: data.email ?? '',
        first_name: data.firstName ?? '',
        last_name: data.lastName ?? '',
        full_name: data.fullName ?? '',
        date_of_birth: data.dateOfBirth,
        created_at: time,
        ordinal,
        last_active_at: time,
      });
    },
    PictureChanged({ data: { memberId, slot, mediaId = null } }, rows) {
      rows.patch(
        members,
        { id: memberId },
        slot === 'Avatar' ? { avatar_id: mediaId } : { wallpaper_id: mediaId },
      );
    },
    ModeratorActed({ data: { action, targetId } }, rows) {
      if (action === 'suspend' || action === 'reinstate')
        rows.patch(members, { id: targetId }, { suspended: action === 'suspend' });
    },
    ...presenceHandlers,
    RoleGranted: ({ data }, rows) => rows.put(memberRoles, { member_id: data.memberId, role: data.role }),
    RoleRevoked: ({ data }, rows) => rows.remove(memberRoles, { member_id: data.memberId, role: data.role }),
  },
};
