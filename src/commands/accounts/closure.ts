import * as Member from '../../domain/accounts/member.ts';
import * as Relationship from '../../domain/friendships/relationship.ts';
import * as Reaction from '../../domain/posts/reaction.ts';
import { workThrough } from '../../platform/concurrency/work-through.ts';
import { isOutage } from '../../platform/errors.ts';
import * as left from '../../projections/accounts/closure-queries.ts';
import { ownersOf } from '../../projections/engine/table.ts';
import type { Services } from '../../services.ts';
import { erasing } from '../../vault/erasure.ts';
import { forgetMember } from '../../vault/member-secrets.ts';
import { type AnyCommand, newCommand } from '../engine/command.ts';
import { execute } from '../engine/execute.ts';
import { contents } from '../index.ts';
import { discardMedia } from '../media.ts';
import { resign } from './roles.ts';
import { endSessions } from './sessions.ts';

export function forgetSecrets({ db }: Services, memberId: string): Promise<void> {
  return erasing(db, async (tx) => void (await forgetMember(tx, memberId)));
}

/** From its answer on, the member and all they made are out of sight. A job then erases them. */
export async function closeAccount(command: AnyCommand, memberId: string): Promise<void> {
  const { services } = command;
  await resign(command, memberId);
  await execute(command, Member.stream(memberId), (member) => Member.close(member, memberId));
  await endSessions(services, { memberId });
  // Frees the email at once, unless a backup is running. The job does it again in any case.
  await forgetSecrets(services, memberId).catch((error: unknown) => {
    if (!isOutage(error)) throw error;
  });
}

/**
 * Takes back what a closed account made, through each item's own stream. Whatever was racing with the
 * closing is thereby put in order with its undoing, and counts stay true.
 */
export async function undoAllBy(services: Services, memberId: string): Promise<void> {
  const clear = <Item>(
    leftovers: left.Leftovers<Item>,
    undo: (command: AnyCommand, item: Item) => Promise<unknown>,
  ): Promise<unknown> =>
    workThrough(
      (limit) => leftovers(services.db, memberId, limit),
      (item) => undo(newCommand(services, undefined), item),
    );

  await clear(left.tiesOf, (command, otherId) => {
    const pair = { memberId, otherId };
    return execute(command, Relationship.stream(pair), (state) => Relationship.dissolve(state, pair));
  });
  await clear(left.reactionsBy, (command, ids) =>
    execute(command, Reaction.stream(ids), (current) => Reaction.withdraw(current, ids)),
  );
  for (const { table, idsBy, discard } of Object.values(contents)) {
    if (discard && ownersOf(table)[0]?.purge === 'by events') await clear(idsBy, discard);
  }
  await clear(left.filesOf, discardMedia);
}
