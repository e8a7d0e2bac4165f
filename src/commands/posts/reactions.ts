import * as Reaction from '../../domain/posts/reaction.ts';
import type { View } from '../../projections/audience.ts';
import { requireComment } from '../../projections/posts/comment-queries.ts';
import { requirePost } from '../../projections/posts/post-queries.ts';
import { findReactedItem } from '../../projections/posts/reaction-queries.ts';
import type { Command } from '../engine/command.ts';
import { execute } from '../engine/execute.ts';

export interface Item {
  readonly kind: 'Post' | 'Comment';
  readonly id: string;
}

export async function requireItem(view: View, { kind, id }: Item): Promise<Omit<Reaction.Ids, 'memberId'>> {
  if (kind === 'Post') return { postId: id, authorId: (await requirePost(view, id)).author_id };
  const { postId, author } = await requireComment(view, id);
  return { postId, commentId: id, authorId: author.id };
}

/** Whether the member had no reaction to the item before. */
export async function react(command: Command, item: Item, reaction: Reaction.Reaction): Promise<boolean> {
  const ids = { ...(await requireItem(command.view, item)), memberId: command.actorId };
  const { events } = await execute(
    command,
    Reaction.stream(ids),
    (current) => Reaction.react(current, ids, reaction),
    { isLikelyNew: true },
  );
  return events.some((event) => event.type === 'ReactionAdded' && !event.data.replaces);
}

export async function withdrawReaction(command: Command, item: Item): Promise<void> {
  const { view, actorId: memberId } = command;
  const reacted = await findReactedItem(view.db, { itemId: item.id, memberId });
  const isOwn = reacted && (reacted.commentId ? 'Comment' : 'Post') === item.kind;
  const about = isOwn
    ? { ...reacted, commentId: reacted.commentId ?? undefined }
    : await requireItem(view, item);
  const ids = { ...about, memberId };
  await execute(command, Reaction.stream(ids), (current) => Reaction.withdraw(current, ids));
}
