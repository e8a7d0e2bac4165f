import * as Vote from '../domain/polls/vote.ts';
import { findVotedPoll, requirePoll } from '../projections/polls/queries.ts';
import type { Command } from './engine/command.ts';
import { execute } from './engine/execute.ts';

export async function vote(command: Command, postId: string, choices: number[]): Promise<void> {
  const { options, isMultiple, isClosed } = await requirePoll(command.view, postId);
  const ids = { postId, memberId: command.actorId };
  const rules = { optionCount: options.length, isMultiple, isClosed };
  await execute(command, Vote.stream(ids), (before) => Vote.cast(before, ids, choices, rules));
}

export async function withdrawVote(command: Command, postId: string): Promise<void> {
  const [voted] = await findVotedPoll(command.view, { postId });
  const { isClosed } = voted ?? (await requirePoll(command.view, postId));
  const ids = { postId, memberId: command.actorId };
  const rules = { optionCount: 0, isMultiple: false, isClosed };
  await execute(command, Vote.stream(ids), (before) => Vote.cast(before, ids, [], rules));
}
