import * as Appeal from '../../domain/moderation/appeal.ts';
import { conflict, invalid, notFound } from '../../domain/refusal.ts';
import {
  findSanction,
  findSuspension,
  requireAppeal,
} from '../../projections/moderation/sanction-queries.ts';
import type { AnyCommand, Command } from '../engine/command.ts';
import { execute } from '../engine/execute.ts';
import { findSubject, requireMayJudge, rule } from './moderation.ts';

const UNDONE_BY = { hide: 'unhide', suspend: 'reinstate', warn: undefined, delete: undefined } as const;

type Contested = Omit<Appeal.Appeal, 'message'>;

/** A suspension from format 1 has no sanction, so its appeal goes by the member's id. */
async function contestedSuspension({ services: { db } }: AnyCommand, ownerId: string): Promise<Contested> {
  const target = { targetType: 'Member', targetId: ownerId, ownerId } as const;
  if (!(await findSubject(db, target))?.isHidden)
    throw invalid('sanctionId', 'You are not suspended, so say which sanction you appeal against.');
  return { ...target, action: 'suspend', sanctionId: (await findSuspension(db, ownerId))?.id ?? ownerId };
}

async function contestedSanction(
  { services }: AnyCommand,
  ownerId: string,
  sanctionId: string,
): Promise<Contested> {
  const sanction = await findSanction(services.db, sanctionId);
  if (sanction?.owner_id !== ownerId) throw notFound('Sanction');
  if (sanction.is_lifted) throw conflict('This has been lifted already.');
  return {
    sanctionId,
    ownerId,
    targetType: sanction.target_type,
    targetId: sanction.target_id,
    action: sanction.action,
  };
}

/** Without a `sanctionId`, against the member's suspension. Gives the appeal's id. */
export async function appeal(
  command: AnyCommand,
  memberId: string,
  message: string,
  sanctionId?: string,
): Promise<string> {
  const contested = sanctionId
    ? await contestedSanction(command, memberId, sanctionId)
    : await contestedSuspension(command, memberId);
  await execute(command, Appeal.stream(contested.sanctionId), (state) =>
    Appeal.file(state, { ...contested, message }),
  );
  return contested.sanctionId;
}

/** Accepting undoes what can be undone, unless a later sanction has taken this one's place. */
export async function decideAppeal(
  command: Command,
  sanctionId: string,
  outcome: Appeal.Outcome,
  answer?: string,
): Promise<void> {
  const { db } = command.services;
  const { target_type, target_id, owner_id, action } = await requireAppeal(db, sanctionId);
  const target = { targetType: target_type, targetId: target_id, ownerId: owner_id };
  await requireMayJudge(command, owner_id, action);
  const [sanction, suspension] = await Promise.all([
    findSanction(db, sanctionId),
    findSuspension(db, owner_id),
  ]);
  const isInForce = sanction ? !sanction.is_lifted : !suspension;
  const decision = { sanctionId, moderatorId: command.actorId, outcome, answer };
  await execute(command, Appeal.stream(sanctionId), (state) => Appeal.decide(state, decision));

  const undoing = outcome === 'Accepted' && isInForce && UNDONE_BY[action];
  const subject = await findSubject(db, target);
  if (undoing && subject?.isHidden)
    await rule(command, target, subject, { action: undoing, note: 'On appeal.' });
}
