import { z } from 'zod';
import { SECOND } from '../../platform/clock.ts';
import { memoize } from '../../platform/memoize.ts';
import { countNewPosts, findUnedited } from '../../projections/feed/live-queries.ts';
import { Coalescer } from '../coalescer.ts';
import { type Delivery, type HubContext, type HubPart, hubPart } from '../hub.ts';

const events = {
  NewPosts: z.object({
    count: z.int().meta({ description: "How many have joined the caller's feed since the last such event." }),
  }),
};

type Context = HubContext<typeof events>;

const coalescerOf = memoize((_context: Context) => new Coalescer<string>(SECOND));

async function announce(postId: string, context: Context): Promise<Delivery[]> {
  const { clients, services } = context;
  const postIds = clients.isEmpty ? [] : await coalescerOf(context).gather('posts', postId);
  if (postIds.length === 0) return [];
  const counts = await countNewPosts(
    { db: services.db, now: services.clock.now() },
    postIds,
    clients.memberIds,
  );
  return counts.map(({ memberId, count }) => clients.prepare([memberId], 'NewPosts', { count }));
}

/** An edit is held and released as a new post is, but is no news. */
async function announceReleased(postId: string, context: Context): Promise<Delivery[]> {
  const isNew = !context.clients.isEmpty && (await findUnedited(context.services.db, { postId }));
  return isNew ? announce(postId, context) : [];
}

export const newPosts: HubPart = hubPart({
  events,
  on: {
    PostCreated: async ({ data }, context) => (data.held ? [] : announce(data.postId, context)),
    GroupPostApproved: ({ data }, context) => announceReleased(data.itemId, context),
    ItemScreened: async ({ data: { targetType, targetId, approved } }, context) =>
      targetType === 'Post' && approved ? announceReleased(targetId, context) : [],
  },
  orderedWithin: ({ id }) => id,
});
