import { ACTS_IN_GROUPS, AUDITED, type Audited, isStaffAct } from '../../domain/admin/audit.ts';
import { eventSchemas, type Recorded } from '../../domain/events.ts';
import { type Sql, sql } from '../../platform/postgres/database.ts';
import type { Numbered, Projection } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import { auditLog } from './tables.ts';

type Parties = Partial<Record<'adminId' | 'memberId' | 'ownerId' | 'authorId' | 'hostId', string>>;

const holdsRole = (memberId: string | undefined): Sql => sql`(
  select count(*) filter (where type = 'RoleGranted') > count(*) filter (where type = 'RoleRevoked')
  from audit_log roles where roles.member_id = ${memberId}::uuid)`;

function record(event: Recorded<Audited> & Numbered, rows: Rows): void {
  if (!isStaffAct(event)) return;
  const { id, ordinal, time, type, data, metadata } = event;
  const facts = Object.fromEntries(
    Object.entries(data).filter(([name]) => name in eventSchemas[type].facts.shape),
  );
  const { adminId, memberId, ownerId, authorId, hostId }: Parties = facts;
  rows.put(auditLog, {
    id,
    ordinal,
    created_at: time,
    type,
    actor_id: adminId ?? metadata.actorId,
    member_id: memberId ?? ownerId ?? authorId ?? hostId,
    facts,
    reason: type === 'ImpersonationStarted' ? data.reason : undefined,
  });
  if (ACTS_IN_GROUPS.some((each) => each === type))
    rows.run(sql`delete from audit_log where ordinal = ${ordinal} and not ${holdsRole(metadata.actorId)}`);
}

export const auditProjection: Projection = {
  name: 'audit',
  version: 2,
  tables: [auditLog],
  on: [Object.fromEntries(AUDITED.map((type) => [type, record]))],
};
