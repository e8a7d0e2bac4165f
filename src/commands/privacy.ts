import * as Privacy from '../domain/privacy.ts';
import { forbidden, type Refusal } from '../domain/refusal.ts';
import type { ReachSetting } from '../projections/privacy/audience.ts';
import { reachableAmong } from '../projections/privacy/queries.ts';
import type { Command } from './engine/command.ts';
import { execute } from './engine/execute.ts';

export async function changePrivacy(command: Command, wanted: Partial<Privacy.Privacy>): Promise<void> {
  const { actorId } = command;
  await execute(command, Privacy.stream(actorId), (current) => Privacy.change(current, actorId, wanted));
}

const ACTS: Record<ReachSetting, string> = {
  whoCanSendRequests: 'send them a friend request',
  whoCanMessage: 'send them messages',
  whoCanCall: 'call them',
  whoCanTag: 'tag them',
  whoCanAddToChats: 'add them to a group chat',
};

export const outOfReach = (setting: ReachSetting, whose = "This member's settings"): Refusal =>
  forbidden(`${whose} do not let you ${ACTS[setting]}.`);

/** For members whom the actor is known to see. */
export async function requireReach(
  { view }: Command,
  setting: ReachSetting,
  memberIds: readonly string[],
): Promise<void> {
  const reachable = await reachableAmong(view, setting, memberIds);
  const barred = memberIds.find((id) => !reachable.includes(id));
  if (barred)
    throw outOfReach(setting, memberIds.length > 1 ? `The settings of member ${barred}` : undefined);
}
