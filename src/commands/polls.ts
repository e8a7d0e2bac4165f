import * as Vote from '../domain/polls/vote.ts';
import { requirePoll } from '../projections/polls/queries.ts';
import type { Command } from './engine/command.ts';
import { execute } from './engine/execute.ts';

export async function vote(command: Command, postId: string, choices: number[]): Promise<void> {
  const { options, isMultiple, isClosed } = await requirePoll(command.view, postId);
  const ids = { postId, memberId: command.actorId };
  const rules = { optionCount: options.length, isMultiple, isClosed };
  await execute(command, Vote.stream(ids), (before) => Vote.cast(before, ids, choices, rules));
}
