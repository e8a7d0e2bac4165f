import * as Roles from '../../domain/accounts/roles.ts';
import { derivedId } from '../../domain/ids.ts';
import * as Moderation from '../../domain/moderation/moderation.ts';
import * as Report from '../../domain/moderation/report.ts';
import { conflict, forbidden, found, invalid, notFound } from '../../domain/refusal.ts';
import type { Queryable } from '../../platform/postgres/database.ts';
import { findGroupItem } from '../../projections/groups/moderation-queries.ts';
import { type CaseKind, requireCase } from '../../projections/moderation/queries.ts';
import type { Subject } from '../../projections/moderation/subject-queries.ts';
import { endSessions } from '../accounts/sessions.ts';
import type { AnyCommand, Command } from '../engine/command.ts';
import { execute, stateOf } from '../engine/execute.ts';
import { contents } from '../index.ts';

export type Pointer = Omit<Moderation.Target, 'ownerId'>;

export function findSubject(db: Queryable, pointer: Pointer): Promise<Subject | undefined> {
  return contents[pointer.targetType].findSubject(db, { id: pointer.targetId });
}

/** A member can report each `occasion` once. Gives the report's id. */
export async function fileReport(
  command: Command,
  target: Moderation.Target,
  reason: string,
  occasion: string = target.targetId,
): Promise<string> {
  const report = {
    ...target,
    reportId: derivedId('report', command.actorId, occasion),
    reporterId: command.actorId,
    reason,
    groupId: (await findGroupItem(command.view.db, { id: target.targetId }))?.groupId,
  };
  await execute(command, Report.stream(report.reportId), (isFiled) => Report.file(isFiled, report));
  return report.reportId;
}

export async function report(
  command: Command,
  { targetType, targetId }: Pointer,
  reason: string,
): Promise<string> {
  if (!(await contents[targetType].isInReach(command.view, targetId))) throw notFound(targetType);
  const { ownerId } = found(await findSubject(command.view.db, { targetType, targetId }), targetType);
  if (ownerId === command.actorId)
    throw invalid('targetId', 'You cannot report yourself or what you have made.');
  return fileReport(command, { targetType, targetId, ownerId }, reason);
}

async function requireMaySuspend({ services, actorId }: AnyCommand, memberId: string): Promise<void> {
  if (!actorId) return;
  if (memberId === actorId) throw forbidden('You cannot suspend or reinstate yourself.');
  const grants = await stateOf(services, Roles.stream());
  const isStaff = grants.some((grant) => grant.memberId === memberId);
  const isAdminActing = grants.some((grant) => grant.memberId === actorId && grant.role === 'Admin');
  if (isStaff && !isAdminActing) throw forbidden('Only an admin can suspend or reinstate staff.');
}

export type Ruling = Omit<Moderation.Decision, 'moderatorId'>;

async function rule(
  command: AnyCommand,
  target: Moderation.Target,
  subject: Subject | undefined,
  ruling: Ruling,
): Promise<void> {
  const { action } = ruling;
  Moderation.requireFitting(target, action);
  if (action === 'suspend' || action === 'reinstate') await requireMaySuspend(command, target.targetId);
  if (action === 'delete') await contents[target.targetType].discard?.(command, target.targetId);

  const heldRevision = subject?.screening === 'Approved' ? undefined : subject?.revision;
  const decision = { ...ruling, moderatorId: command.actorId ?? Moderation.OPERATOR_ID };
  await execute(command, Moderation.stream(target), () => Moderation.act(target, decision, heldRevision));
  if (action === 'suspend') await endSessions(command.services, { memberId: target.targetId });
}

export async function ruleOnCase(
  command: Command,
  kind: CaseKind,
  caseId: string,
  ruling: Ruling,
): Promise<void> {
  const { target_type, target_id, owner_id } = await requireCase(command.view.db, kind, caseId);
  const target = { targetType: target_type, targetId: target_id, ownerId: owner_id };
  const subject = await findSubject(command.view.db, target);
  if (!subject && ruling.action !== 'dismiss' && ruling.action !== 'delete')
    throw conflict('Its target has been deleted.');
  await rule(command, target, subject, { ...ruling, caseId });
}

export async function setSuspended(
  command: AnyCommand,
  memberId: string,
  isSuspended: boolean,
  note?: string,
): Promise<void> {
  const target = { targetType: 'Member', targetId: memberId, ownerId: memberId } as const;
  const subject = found(await findSubject(command.view.db, target), 'Member');
  if (subject.isHidden === isSuspended)
    throw conflict(`This member is ${isSuspended ? 'already' : 'not'} suspended.`);
  await rule(command, target, subject, { action: isSuspended ? 'suspend' : 'reinstate', note });
}
