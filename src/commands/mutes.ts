import * as HiddenPost from '../domain/mutes/hidden-post.ts';
import * as Mute from '../domain/mutes/member.ts';
import * as Words from '../domain/mutes/words.ts';
import { requireMember } from '../projections/accounts/queries.ts';
import { requirePost } from '../projections/posts/post-queries.ts';
import type { Command } from './engine/command.ts';
import { changes, execute } from './engine/execute.ts';

/** Whether anything changed. */
export async function mute(command: Command, otherId: string, until?: Date): Promise<boolean> {
  await requireMember(command.view, otherId);
  const ids = { memberId: command.actorId, otherId };
  return changes(command, Mute.stream(ids), (state) => Mute.mute(state, ids, until, command.now));
}

export async function unmute(command: Command, otherId: string): Promise<void> {
  const ids = { memberId: command.actorId, otherId };
  const wasMuted = await changes(command, Mute.stream(ids), (state) => Mute.unmute(state, ids));
  if (!wasMuted) await requireMember(command.view, otherId);
}

export async function muteWords(command: Command, words: readonly string[]): Promise<void> {
  const { actorId } = command;
  await execute(command, Words.stream(actorId), (before) => Words.change(before, actorId, words));
}

export async function setHiddenFromFeed(command: Command, postId: string, wanted: boolean): Promise<void> {
  await requirePost(command.view, postId);
  const ids = { postId, memberId: command.actorId };
  await execute(command, HiddenPost.stream(ids), (isHidden) => HiddenPost.set(isHidden, ids, wanted));
}
