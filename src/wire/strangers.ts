import { z } from 'zod';
import type { StrangerMessageRow } from '../projections/strangers/queries.ts';
import type { ViewContext } from './context.ts';
import { id, timestamp } from './fields.ts';

// Nothing here may name a member, or be made from anything that does.

export const StrangerStatus = z
  .object({
    status: z.enum(['Idle', 'Waiting', 'Matched']),
    pairId: id.nullable(),
    matchedAt: timestamp.nullable(),
    waitsUntil: timestamp.nullable().meta({ description: 'Join again before this to go on waiting.' }),
  })
  .meta({ id: 'StrangerStatus' });

export const StrangerMessage = z
  .object({ id, pairId: id, content: z.string(), isMine: z.boolean(), createdAt: timestamp })
  .meta({ id: 'StrangerMessage' });

export function presentStrangerMessage(
  { view }: ViewContext,
  { id, pairId, content, senderId, createdAt }: StrangerMessageRow,
): z.output<typeof StrangerMessage> {
  return { id, pairId, content, isMine: senderId === view.viewerId, createdAt };
}
