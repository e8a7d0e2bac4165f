import { type Sql, sql } from '../../platform/postgres/database.ts';
import type { ProjectionHandlers } from '../engine/projection.ts';
import { invitations, members, signUps } from './tables.ts';

const trust = (whom: Sql): Sql => sql`update sign_ups set trusted = true, wave_id = null where ${whom}`;

export const signUpHandlers: ProjectionHandlers = {
  NewcomerArrived({ data: { memberId, needsApproval, invitationId, address }, time }, rows) {
    rows.put(signUps, {
      member_id: memberId,
      created_at: time,
      is_waiting: needsApproval,
      invitation_id: invitationId,
      address,
    });
    if (needsApproval) rows.patch(members, { id: memberId }, { suspended: true });
  },
  SignUpApproved({ data: { memberId } }, rows) {
    rows.patch(signUps, { member_id: memberId }, { is_waiting: false, trusted: true, wave_id: null });
    rows.run(sql`update members set suspended = false where id = ${memberId} and not closed`);
  },
  NewcomerTrusted: ({ data }, rows) => rows.run(trust(sql`member_id = ${data.memberId}`)),
  WaveNoticed({ data: { waveId, memberIds } }, rows) {
    for (const member_id of memberIds) rows.patch(signUps, { member_id }, { wave_id: waveId });
  },
  WaveDecided({ data: { waveId, action } }, rows) {
    if (action === 'dismiss' || action === 'reinstate') rows.run(trust(sql`wave_id = ${waveId}`));
  },
  ModeratorActed({ data: { action, targetId } }, rows) {
    if (action === 'reinstate') rows.run(trust(sql`member_id = ${targetId} and wave_id is not null`));
  },
  InvitationMade({ data: { invitationId, inviterId, maxUses, expiresAt }, time, ordinal }, rows) {
    rows.put(invitations, {
      id: invitationId,
      inviter_id: inviterId,
      max_uses: maxUses,
      expires_at: expiresAt,
      created_at: time,
      ordinal,
    });
  },
  InvitationUsed: ({ data }, rows) => rows.increment(invitations, { id: data.invitationId }, { uses: 1 }),
  InvitationWithdrawn: ({ data }, rows) =>
    rows.patch(invitations, { id: data.invitationId }, { is_withdrawn: true }),
};
