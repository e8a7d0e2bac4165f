import type { AnyCommand } from '../commands/engine/command.ts';
import { execute } from '../commands/engine/execute.ts';
import { notify } from '../commands/notifications.ts';
import * as Call from '../domain/calls/call.ts';
import type { Event } from '../domain/calls/events.ts';
import { found } from '../domain/refusal.ts';
import { SECOND } from '../platform/clock.ts';
import { enqueue, type JobRequest, job } from '../platform/queue/queue.ts';
import { findStart, openCallsOf } from '../projections/calls/queries.ts';
import type { Reactor, ReactorHandlers } from './engine/reactor.ts';
import type { Work } from './engine/work.ts';
import type { Job } from './engine/worker.ts';

/** Time for every node to tell its clients that a call is over. */
const TELLING_MS = 10 * SECOND;

/** Records a deadline, so that clients hear of it. Reads and decisions go by the clock without it. */
const timeCall: Job<{ callId: string }> = {
  name: 'time-call',
  lane: 'quick',
  onRestore: 'keep',
  async run({ callId }, command) {
    const { services, now } = command;
    const start = found(await findStart(services.db, { callId }), 'Call');
    const { state } = await execute(command, Call.stream(start), (call) => Call.lapse(call, now));
    const deadline = Call.nextDeadline(state);
    if (deadline) await enqueue(services.db, [timing(callId, deadline, now)]);
  },
};

function timing(callId: string, deadline: Date, now: Date): JobRequest {
  return job(timeCall, { callId }, deadline.getTime() - now.getTime());
}

const forgetCalls: Job<{ memberId: string }> = {
  name: 'forget-calls',
  lane: 'quick',
  onRestore: 'keep',
  async run({ memberId }, command) {
    await execute(command, Call.erasureStream(memberId), () => [
      { type: 'CallsForgotten', data: { memberId } },
    ]);
  },
};

function tellOfMissing(
  command: AnyCommand,
  { callId, callerId }: { callId: string; callerId: string },
  memberIds: readonly string[],
): Promise<unknown> {
  const context = { kind: 'missedCall', callId };
  return Promise.all(
    memberIds.map((memberId) => notify(command, { type: 'General', memberId, senderId: callerId, context })),
  );
}

async function inOpenCallsOf(
  command: AnyCommand,
  memberId: string,
  decide: (call: Call.State) => Event[],
): Promise<void> {
  const starts = await openCallsOf(command.services.db, { memberId });
  await Promise.all(starts.map((start) => execute(command, Call.stream(start), decide)));
}

function cutOff(command: AnyCommand, memberId: string): Promise<void> {
  return inOpenCallsOf(command, memberId, (call) => Call.cutOff(call, memberId, command.now));
}

const handlers: ReactorHandlers = {
  CallStarted({ data }, command) {
    if (data.calleeIds.length > 0)
      command.enqueue(timing(data.callId, new Date(data.ringsUntil), command.now));
    return tellOfMissing(command, data, data.busyIds);
  },
  CallMissed: ({ data }, command) => tellOfMissing(command, data, data.memberIds),
  MemberBlocked: ({ data: { memberId, otherId } }, command) =>
    inOpenCallsOf(command, memberId, (call) => Call.separate(call, memberId, otherId, command.now)),
  ModeratorActed: ({ data }, command) => data.action === 'suspend' && cutOff(command, data.targetId),
  AccountClosed: ({ data }, command) => cutOff(command, data.memberId),
  MemberDataPurged({ data: { memberId } }, command) {
    command.enqueue(job(forgetCalls, { memberId }, TELLING_MS));
    return cutOff(command, memberId);
  },
};

const callReactor: Reactor = {
  name: 'calls',
  on: [handlers],
};

export const callWork: Work = { reactors: [callReactor], jobs: [timeCall, forgetCalls] };
