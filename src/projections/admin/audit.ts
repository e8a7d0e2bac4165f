import { AUDITED, type Audited, isStaffAct } from '../../domain/admin/audit.ts';
import { eventSchemas, type Recorded } from '../../domain/events.ts';
import type { Numbered, Projection } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import { auditLog } from './tables.ts';

type Parties = Partial<Record<'adminId' | 'memberId' | 'ownerId' | 'authorId', string>>;

function record(event: Recorded<Audited> & Numbered, rows: Rows): void {
  if (!isStaffAct(event)) return;
  const { id, ordinal, time, type, data, metadata } = event;
  const facts = Object.fromEntries(
    Object.entries(data).filter(([name]) => name in eventSchemas[type].facts.shape),
  );
  const { adminId, memberId, ownerId, authorId }: Parties = facts;
  rows.put(auditLog, {
    id,
    ordinal,
    created_at: time,
    type,
    actor_id: adminId ?? metadata.actorId,
    member_id: memberId ?? ownerId ?? authorId,
    facts,
    reason: type === 'ImpersonationStarted' ? data.reason : undefined,
  });
}

export const auditProjection: Projection = {
  name: 'audit',
  version: 1,
  tables: [auditLog],
  on: [Object.fromEntries(AUDITED.map((type) => [type, record]))],
};
