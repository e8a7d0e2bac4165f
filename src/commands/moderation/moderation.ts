import * as Roles from '../../domain/accounts/roles.ts';
import * as Moderation from '../../domain/moderation/moderation.ts';
import { conflict, forbidden, found, invalid } from '../../domain/refusal.ts';
import type { Queryable } from '../../platform/postgres/database.ts';
import { findOpenCaseId } from '../../projections/moderation/queries.ts';
import type { Pointer, Subject } from '../../projections/moderation/subject-queries.ts';
import { endSessions } from '../accounts/sessions.ts';
import { approveMember, awaitsApproval } from '../accounts/sign-ups.ts';
import { type AnyCommand, idFor } from '../engine/command.ts';
import { execute, stateOf } from '../engine/execute.ts';
import { contents } from '../index.ts';

export type { Pointer };

export function findSubject(db: Queryable, pointer: Pointer): Promise<Subject | undefined> {
  return contents[pointer.targetType].findSubject(db, { id: pointer.targetId });
}

/** As it is now: no copy is kept of what others wrote. */
export async function findContext(db: Queryable, pointer: Pointer): Promise<(Pointer & Subject)[]> {
  const near = await contents[pointer.targetType].findContext(db, { id: pointer.targetId });
  const subjects = await Promise.all(near.map((each) => findSubject(db, each)));
  return near.flatMap((each, index) => (subjects[index] ? [{ ...each, ...subjects[index] }] : []));
}

export async function requireMayJudge(
  { services, actorId }: AnyCommand,
  ownerId: string,
  action: Moderation.Action,
): Promise<void> {
  if (!actorId) return;
  if (ownerId === actorId) throw forbidden('You cannot decide about yourself or what you have made.');
  if (action !== 'suspend' && action !== 'reinstate') return;
  const grants = await stateOf(services, Roles.stream());
  const isStaff = grants.some((grant) => grant.memberId === ownerId);
  const isAdminActing = grants.some((grant) => grant.memberId === actorId && grant.role === 'Admin');
  if (isStaff && !isAdminActing) throw forbidden('Only an admin can suspend or reinstate staff.');
}

export interface Ruling extends Omit<Moderation.Decision, 'moderatorId'> {
  /** What the member is told. The note is for the staff. */
  readonly reason?: string;
  readonly until?: Date;
  readonly version?: number;
}

export async function rule(
  command: AnyCommand,
  target: Moderation.Target,
  subject: Subject | undefined,
  { reason, until, version, ...ruling }: Ruling,
): Promise<void> {
  const { action } = ruling;
  Moderation.requireFitting(target, action);
  await requireMayJudge(command, target.ownerId, action);
  if (action === 'warn' && !reason?.trim()) throw invalid('reason', 'A warning needs a reason.');
  if (until && (action !== 'suspend' || until <= command.now))
    throw invalid('until', 'This must be in the future, and is for a suspension only.');

  const heldRevision = subject?.screening === 'Approved' ? undefined : subject?.revision;
  const decision = { ...ruling, moderatorId: command.actorId ?? Moderation.OPERATOR_ID };
  const terms = {
    sanctionId: idFor(command, `sanction ${target.targetId}`),
    reason,
    until: until?.toISOString(),
  };
  const changesNothing = subject
    ? subject.isHidden && (action === 'hide' || action === 'suspend')
    : action !== 'warn';
  await execute(command, Moderation.stream(target), (state) => {
    Moderation.requireCurrent(state, version);
    return [
      ...Moderation.act(target, decision, heldRevision),
      ...(changesNothing ? [] : Moderation.sanction(target, action, terms)),
    ];
  });
  if (action === 'delete') await contents[target.targetType].discard?.(command, target.targetId);
  if (action === 'suspend') await endSessions(command.services, { memberId: target.targetId });
}

/** It closes their open case too. To reinstate one who awaits approval is to approve them. */
export async function ruleOnMember(
  command: AnyCommand,
  memberId: string,
  { action, reason, until }: Pick<Ruling, 'reason' | 'until'> & { action: 'warn' | 'suspend' | 'reinstate' },
): Promise<void> {
  const { services } = command;
  const target = { targetType: 'Member', targetId: memberId, ownerId: memberId } as const;
  const subject = found(await findSubject(services.db, target), 'Member');
  if (action !== 'warn' && subject.isHidden === (action === 'suspend'))
    throw conflict(`This member is ${subject.isHidden ? 'already' : 'not'} suspended.`);
  if (action === 'reinstate' && (await awaitsApproval(command, memberId)))
    return approveMember(command, memberId);
  const caseId = action === 'reinstate' ? undefined : await findOpenCaseId(services.db, memberId);
  await rule(command, target, subject, { action, reason, until, caseId, note: reason });
}
