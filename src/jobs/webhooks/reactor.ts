import type { Recorded } from '../../domain/events.ts';
import { derivedId } from '../../domain/ids.ts';
import { newsIn, werePublicTogether } from '../../domain/webhooks/post-news.ts';
import type { Topic } from '../../domain/webhooks/webhook.ts';
import { historyOfPosts, type WebhookEvent } from '../../operations/webhooks/payloads.ts';
import { allWebhooks, type WebhookRow } from '../../projections/webhooks/queries.ts';
import type { Services } from '../../services.ts';
import type { Reactor, ReactorCommand, ReactorHandlers } from '../engine/reactor.ts';
import { sending } from './send.ts';

async function activeWebhooks({ db }: Services): Promise<WebhookRow[]> {
  return (await allWebhooks(db)).filter(({ status }) => status === 'active');
}

async function announce(
  { services, enqueue }: ReactorCommand,
  event: Recorded,
  webhookEvent: WebhookEvent,
): Promise<void> {
  for (const { id: webhookId, topics, created_at } of await activeWebhooks(services)) {
    if (!topics.includes(webhookEvent.topic) || created_at > event.time) continue;
    // One request can record several events that are the same news.
    const deliveryId = derivedId(
      'delivery',
      webhookId,
      event.metadata.commandId,
      JSON.stringify(webhookEvent),
    );
    enqueue(sending({ webhookId, deliveryId, attempt: 1, timestamp: event.time, happening: webhookEvent }));
  }
}

async function announcePost(command: ReactorCommand, event: Recorded, postId: string): Promise<void> {
  const { services } = command;
  const listeners = await activeWebhooks(services);
  if (!listeners.some(({ topics }) => topics.some((topic) => topic.startsWith('post.')))) return;
  const topic = newsIn(await historyOfPosts(services, [postId])).get(event.id);
  if (!topic) return;
  // A deletion cannot be checked when it is sent, and a share was public only while its original was.
  if (event.type === 'PostDeleted' && event.data.sharedPostId) {
    const both = [postId, event.data.sharedPostId];
    if (!werePublicTogether(both, await historyOfPosts(services, both))) return;
  }
  await announce(command, event, { topic, postId });
}

const announceEvent =
  (topic: Extract<Topic, `event.${string}`>) =>
  (
    event: Recorded & { readonly data: { readonly eventId: string } },
    command: ReactorCommand,
  ): Promise<void> =>
    announce(command, event, { topic, eventId: event.data.eventId });

const handlers: ReactorHandlers = {
  PostCreated: (event, command) => announcePost(command, event, event.data.postId),
  PostEdited: (event, command) => announcePost(command, event, event.data.postId),
  PostDeleted: (event, command) => announcePost(command, event, event.data.postId),
  ItemScreened: (event, command) =>
    event.data.targetType === 'Post' && announcePost(command, event, event.data.targetId),
  CommentAdded: (event, command) =>
    announce(command, event, { topic: 'comment.created', commentId: event.data.commentId }),
  ReactionAdded(event, command) {
    const { reaction: type, replaces: _, ...ids } = event.data;
    return announce(command, event, { topic: 'reaction.added', ids, reaction: type });
  },
  CommunityGroupCreated: (event, command) =>
    announce(command, event, { topic: 'group.created', groupId: event.data.groupId }),
  CalendarEventCreated: announceEvent('event.created'),
  CalendarEventDescribed: announceEvent('event.updated'),
  CalendarEventRescheduled: announceEvent('event.updated'),
  CalendarEventVisibilitySet: announceEvent('event.updated'),
  CalendarEventCancelled: announceEvent('event.cancelled'),
  MemberRegistered: (event, command) =>
    announce(command, event, { topic: 'user.registered', memberId: event.data.memberId }),
  FriendRequestSent(event, command) {
    const { friendshipId, memberId: fromId, otherId: toId } = event.data;
    return announce(command, event, { topic: 'friend.request.sent', friendshipId, fromId, toId });
  },
  FriendRequestAccepted(event, command) {
    const { friendshipId, memberId: toId, otherId: fromId } = event.data;
    return announce(command, event, { topic: 'friend.request.accepted', friendshipId, fromId, toId });
  },
};

export const webhookReactor: Reactor = {
  name: 'webhooks',
  on: [handlers],
};
