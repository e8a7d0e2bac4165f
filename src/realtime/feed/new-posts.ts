import { z } from 'zod';
import { SECOND } from '../../platform/clock.ts';
import { memoize } from '../../platform/memoize.ts';
import { countNewPosts } from '../../projections/feed/live-queries.ts';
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

export const newPosts: HubPart = hubPart({
  events,
  on: {
    PostCreated: async ({ data }, context) => (data.held ? [] : announce(data.postId, context)),
    GroupPostApproved: async ({ data }, context) =>
      data.revision === 0 ? announce(data.itemId, context) : [],
    ItemScreened: async ({ data: { targetType, targetId, approved, revision } }, context) =>
      targetType === 'Post' && approved && revision === 0 ? announce(targetId, context) : [],
  },
  orderedWithin: ({ id }) => id,
});
