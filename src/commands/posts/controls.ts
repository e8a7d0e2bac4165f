import * as Controls from '../../domain/posts/controls.ts';
import { forbidden, notFound } from '../../domain/refusal.ts';
import { findTags, requireControls } from '../../projections/posts/control-queries.ts';
import { requirePost } from '../../projections/posts/post-queries.ts';
import { requireAllMembers } from '../accounts/members.ts';
import type { Command } from '../engine/command.ts';
import { executeInTurn } from '../engine/execute.ts';
import { requireReach } from '../privacy.ts';

/** Gives each id once. With `postId`, the tags that the post has already need no new consent. */
export async function requireTaggable(
  command: Command,
  wanted: readonly string[],
  postId?: string,
): Promise<string[]> {
  const ids = await requireAllMembers(command, 'taggedUserIds', wanted);
  const tags = postId ? await findTags(command.view.db, { postId }) : undefined;
  const removed = ids.find((id) => tags?.removedIds.includes(id));
  if (removed) throw forbidden(`The tag of member ${removed} was removed, and cannot be put back.`);
  const added = ids.filter((id) => !tags?.taggedIds.includes(id));
  await requireReach(command, 'whoCanTag', added);
  return ids;
}

export function removeTag(command: Command, postId: string, memberId: string): Promise<void> {
  const { view, actorId } = command;
  const ids = { postId, memberId };
  return executeInTurn(command, Controls.tagStream(ids), async () => {
    const tags = await findTags(view.db, { postId });
    const isTagged = tags?.taggedIds.includes(memberId);
    if (!isTagged || memberId !== actorId) {
      const { author_id } = await requirePost(view, postId);
      if (actorId !== author_id && actorId !== memberId)
        throw forbidden("Only the tagged member or the post's author can remove a tag.");
    }
    if (isTagged) return [{ type: 'PostTagRemoved', data: ids }];
    if (tags?.removedIds.includes(memberId)) return [];
    throw notFound('Tag');
  });
}

/** For a post that is known to be the actor's. */
export function limitComments(
  command: Command,
  postId: string,
  wanted: Controls.WhoCanComment,
): Promise<void> {
  return executeInTurn(command, Controls.commentingStream(postId), async () =>
    Controls.limitComments((await requireControls(command.view, postId)).whoCanComment, postId, wanted),
  );
}

export function setSubscribed(command: Command, postId: string, wanted: boolean): Promise<void> {
  const ids = { postId, memberId: command.actorId };
  return executeInTurn(command, Controls.subscriptionStream(ids), async () =>
    Controls.subscribe((await requireControls(command.view, postId)).isSubscribed, ids, wanted),
  );
}
