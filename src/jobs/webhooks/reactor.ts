import type { Services } from '../../commands/command.ts';
import { type Happening, historyOfPosts } from '../../commands/webhooks/payloads.ts';
import type { Recorded } from '../../domain/events.ts';
import { newsIn, werePublicTogether } from '../../domain/webhooks/post-news.ts';
import { SECOND } from '../../platform/clock.ts';
import { derivedId } from '../../platform/ids.ts';
import { job } from '../../platform/job-queue.ts';
import { allWebhooks, type WebhookRow } from '../../projections/webhooks/queries.ts';
import type { Reaction, Reactor } from '../engine/reactor.ts';
import { eraseKeys } from '../erasure.ts';
import { sending } from './send.ts';

/** The reactor hears of every change to the list, except while another process has taken its place. */
const REMEMBERED_MS = 2 * SECOND;

const remembered = new WeakMap<Services, { readonly until: number; readonly list: Promise<WebhookRow[]> }>();

async function activeWebhooks(services: Services): Promise<WebhookRow[]> {
  let known = remembered.get(services);
  if (!known || known.until < performance.now()) {
    known = { until: performance.now() + REMEMBERED_MS, list: allWebhooks(services.db) };
    known.list.catch(() => remembered.delete(services));
    remembered.set(services, known);
  }
  return (await known.list).filter(({ status }) => status === 'active');
}

function onWebhookChange({ services, enqueue }: Reaction, ...retiredKeys: (string | undefined)[]): void {
  remembered.delete(services);
  const ids = retiredKeys.filter((id) => id !== undefined);
  if (ids.length > 0) enqueue(job(eraseKeys, { ids }));
}

async function announce(
  { services, enqueue }: Reaction,
  event: Recorded,
  happening: Happening,
): Promise<void> {
  for (const { id: webhookId, topics, created_at } of await activeWebhooks(services)) {
    if (!topics.includes(happening.topic) || created_at > event.time) continue;
    const deliveryId = derivedId('delivery', webhookId, event.id);
    enqueue(sending({ webhookId, deliveryId, attempt: 1, timestamp: event.time, happening }));
  }
}

async function announcePost(reaction: Reaction, event: Recorded, postId: string): Promise<void> {
  const { services } = reaction;
  const listeners = await activeWebhooks(services);
  if (!listeners.some(({ topics }) => topics.some((topic) => topic.startsWith('post.')))) return;
  const topic = newsIn(await historyOfPosts(services, [postId])).get(event.id);
  if (!topic) return;
  // A deletion cannot be checked when it is sent, and a share was public only while its original was.
  if (event.type === 'PostDeleted' && event.data.sharedPostId) {
    const both = [postId, event.data.sharedPostId];
    if (!werePublicTogether(both, await historyOfPosts(services, both))) return;
  }
  await announce(reaction, event, { topic, postId });
}

export const webhookReactor: Reactor = {
  name: 'webhooks',
  on: {
    WebhookRegistered: (_event, reaction) => onWebhookChange(reaction),
    WebhookChanged: ({ data }, reaction) => onWebhookChange(reaction, data.retiredSecretId),
    WebhookDeleted: ({ data }, reaction) => onWebhookChange(reaction, data.webhookId, data.secretId),

    PostCreated: (event, reaction) => announcePost(reaction, event, event.data.postId),
    PostEdited: (event, reaction) => announcePost(reaction, event, event.data.postId),
    PostDeleted: (event, reaction) => announcePost(reaction, event, event.data.postId),
    ItemScreened: (event, reaction) =>
      event.data.targetType === 'Post' && announcePost(reaction, event, event.data.targetId),
    CommentAdded: (event, reaction) =>
      announce(reaction, event, { topic: 'comment.created', commentId: event.data.commentId }),
    ReactionAdded(event, reaction) {
      const { reaction: type, replaces: _, ...ids } = event.data;
      return announce(reaction, event, { topic: 'reaction.added', ids, reaction: type });
    },
    MemberRegistered: (event, reaction) =>
      announce(reaction, event, { topic: 'user.registered', memberId: event.data.memberId }),
    FriendRequestSent(event, reaction) {
      const { friendshipId, memberId: fromId, otherId: toId } = event.data;
      return announce(reaction, event, { topic: 'friend.request.sent', friendshipId, fromId, toId });
    },
    FriendRequestAccepted(event, reaction) {
      const { friendshipId, memberId: toId, otherId: fromId } = event.data;
      return announce(reaction, event, { topic: 'friend.request.accepted', friendshipId, fromId, toId });
    },
  },
};
