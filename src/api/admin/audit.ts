import { z } from 'zod';
import { AUDITED } from '../../domain/admin/audit.ts';
import { type AuditRow, listAudit } from '../../projections/admin/audit-queries.ts';
import { presentUser, UserSummary } from '../../wire/accounts.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { choice, guid, id, timestamp } from '../../wire/fields.ts';
import { list } from '../http/lists.ts';
import { type Route, route } from '../http/route.ts';

const AuditEntry = z
  .object({
    id,
    type: z.string().meta({ description: 'That of the event.' }),
    actor: UserSummary.nullable().meta({ description: 'Null for the command line, and for Kith itself.' }),
    member: UserSummary.nullable().meta({ description: 'Whom it was done to.' }),
    facts: z.record(z.string(), z.unknown()),
    note: z.string().nullable(),
    createdAt: timestamp,
  })
  .meta({ id: 'AuditEntry' });

function presentEntry(context: ViewContext, row: AuditRow): z.output<typeof AuditEntry> {
  const { id, type, actor, member, facts, note, created_at } = row;
  return {
    id,
    type,
    actor: actor && presentUser(context, actor),
    member: member && presentUser(context, member),
    facts,
    note,
    createdAt: created_at,
  };
}

export const auditRoutes: Route[] = [
  route('GET /api/admin/audit', {
    summary: 'Every act of the staff and the operator, newest first',
    access: 'Admin',
    query: { actorId: guid.optional(), userId: guid.optional(), type: choice(AUDITED).optional() },
    reply: list(AuditEntry),
    handle: (call) => presentEach(call, presentEntry, listAudit(call.view, call.query, call.paging)),
  }),
];
