import pMap from 'p-map';
import { mayActAs, stream as rolesStream } from '../../domain/accounts/roles.ts';
import * as Moderation from '../../domain/moderation/moderation.ts';
import { conflict, forbidden, invalid, Refusal } from '../../domain/refusal.ts';
import { hasAccount } from '../../projections/accounts/queries.ts';
import { idsOfSpentWaves, memberIdsOfWave } from '../../projections/moderation/newcomer-queries.ts';
import { requireCase } from '../../projections/moderation/queries.ts';
import { eraseAccount } from '../accounts/rescue.ts';
import { type Command, stepOf } from '../engine/command.ts';
import { execute, stateOf } from '../engine/execute.ts';
import { findSubject, type Ruling, rule, ruleOnMember } from './moderation.ts';

export const BULK_ACTIONS = ['suspend', 'reinstate', 'erase'] as const;
type BulkAction = (typeof BULK_ACTIONS)[number];

export interface BulkOutcome {
  readonly count: number;
  readonly skipped: { userId: string; reason: string }[];
}

async function requireAdmin({ services, actorId }: Command): Promise<void> {
  const grants = (await stateOf(services, rolesStream())).filter(({ memberId }) => memberId === actorId);
  if (
    !mayActAs(
      grants.map(({ role }) => role),
      'Admin',
    )
  )
    throw forbidden('Only an admin can erase accounts.');
}

/** A member who cannot be dealt with is skipped, and the rest go on. */
async function actOnEach(
  command: Command,
  memberIds: string[],
  action: BulkAction,
  reason?: string,
): Promise<BulkOutcome> {
  if (action === 'erase') await requireAdmin(command);
  const skipped: BulkOutcome['skipped'] = [];
  async function actOn(userId: string): Promise<void> {
    const step = stepOf(command, userId);
    try {
      if (action === 'erase') await eraseAccount(step, userId, 'erased', reason);
      else await ruleOnMember(step, userId, { action, reason });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      skipped.push({ userId, reason: error.message });
    }
  }
  await pMap(memberIds, actOn, { concurrency: 8 });
  return { count: memberIds.length - skipped.length, skipped };
}

async function closeWave(
  command: Command,
  waveId: string,
  action: Moderation.Action,
  version?: number,
): Promise<void> {
  await execute(command, Moderation.stream({ targetId: waveId }), (state): Moderation.Event[] => {
    Moderation.requireCurrent(state, version);
    return [{ type: 'WaveDecided', data: { waveId, moderatorId: command.actorId, action } }];
  });
}

/** It also closes the case of a wave that it leaves with no account in sight. */
export async function actInBulk(
  command: Command,
  memberIds: string[],
  action: BulkAction,
  reason?: string,
): Promise<BulkOutcome> {
  const outcome = await actOnEach(command, [...new Set(memberIds)], action, reason);
  for (const waveId of await idsOfSpentWaves(command.services.db))
    await closeWave(command, waveId, action === 'erase' ? 'delete' : action);
  return outcome;
}

/** The case closes last, so that it stays open if the work is cut short. */
async function ruleOnWave(
  command: Command,
  waveId: string,
  { action, reason, version, until }: Ruling,
): Promise<void> {
  const { services } = command;
  Moderation.requireFitting({ targetType: 'Wave' }, action);
  if (until) throw invalid('until', 'A wave is suspended with no end.');
  Moderation.requireCurrent(await stateOf(services, Moderation.stream({ targetId: waveId })), version);
  const forEach = BULK_ACTIONS.find((each) => each === (action === 'delete' ? 'erase' : action));
  if (forEach) await actOnEach(command, await memberIdsOfWave(services.db, waveId), forEach, reason);
  await closeWave(command, waveId, action);
}

export async function ruleOnCase(command: Command, id: string, ruling: Ruling): Promise<void> {
  const { db } = command.services;
  const { action } = ruling;
  const { id: caseId, target_type, target_id, owner_id, status } = await requireCase(command.view, id);
  const isRetry = Boolean(command.stored?.length);
  if (action === 'dismiss' && status !== 'Open' && !isRetry)
    throw conflict('This case has been decided already.');
  if (target_type === 'Wave')
    return ruleOnWave(command, caseId, isRetry ? { ...ruling, version: undefined } : ruling);

  const target = { targetType: target_type, targetId: target_id, ownerId: owner_id };
  const subject = await findSubject(db, target);
  const isPossible =
    action === 'warn'
      ? await hasAccount(db, owner_id)
      : subject || action === 'dismiss' || action === 'delete';
  if (!isPossible) throw conflict('Its target has been deleted.');
  await rule(command, target, subject, { ...ruling, caseId });
}
