import { isIP } from 'node:net';
import * as SignUp from '../../domain/accounts/sign-up.ts';
import { notFound } from '../../domain/refusal.ts';
import { hasAccount } from '../../projections/accounts/queries.ts';
import type { AnyCommand } from '../engine/command.ts';
import { execute, stateOf } from '../engine/execute.ts';
import { requireInvitation } from './invite-codes.ts';

/** What is known of someone who signs up by themselves. */
export interface Arrival {
  readonly address?: string;
  readonly inviteCode?: string;
}

type Arrived = Extract<SignUp.Event, { type: 'NewcomerArrived' }>;

export async function arrivalOf(command: AnyCommand, memberId: string, arrival: Arrival): Promise<Arrived> {
  const mode = command.services.settings.REGISTRATION_MODE;
  const invitationId = mode === 'invite' ? await requireInvitation(command, arrival.inviteCode) : undefined;
  const plain = arrival.address?.replace(/^::ffff:(?=\d+\.)|%.*$/g, '') ?? '';
  const address = isIP(plain) ? plain : undefined;
  return {
    type: 'NewcomerArrived',
    data: { memberId, needsApproval: mode === 'approval', invitationId, address },
  };
}

export async function awaitsApproval({ services }: AnyCommand, memberId: string): Promise<boolean> {
  return (await stateOf(services, SignUp.stream(memberId))) === 'waiting';
}

/** Lets in one who is waiting. In any case it ends their time as a newcomer. */
export async function approveMember(command: AnyCommand, memberId: string): Promise<void> {
  if (!(await hasAccount(command.services.db, memberId))) throw notFound('Member');
  await execute(command, SignUp.stream(memberId), (state) => SignUp.approve(state, memberId));
}
