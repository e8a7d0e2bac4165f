import { z } from 'zod';
import { conflict, notFound } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, instant, itemKey, notPersonal } from '../schema.ts';
import { STATUSES, type Status, TYPES } from './types.ts';

export const stream = (notificationId: string): Aggregate<State, Event> => ({
  name: `notification-${notificationId}`,
  initial: null,
  evolve,
});

/** What a notification is about, by id. Clients get it as `actionData`. */
const context = z
  .object({
    postId: id,
    shareId: id,
    commentId: id,
    storyId: id,
    conversationId: id,
    groupId: id,
    eventId: id,
    kind: notPersonal,
  })
  .partial()
  .catchall(z.union([notPersonal, z.number()]).optional());
export type Context = z.output<typeof context>;

/** The post that the recipient must be allowed to see. Seeing a share implies seeing its original. */
export const guardingPost = ({ shareId, postId }: Context): string | undefined => shareId ?? postId;

/** The chat message that must still stand. */
export const guardingMessage = ({ messageId }: Context): string | undefined => messageId?.toString();

/** Wording of the sender's own, in place of the standard wording for the type. */
const custom = z.object({
  title: z.string(),
  message: z.string(),
  imageUrl: z.string().optional(),
  actionUrl: z.string().optional(),
  actionData: z.string().optional(),
  metadata: z.record(z.string(), z.unknown()).optional(),
});
export type Custom = z.output<typeof custom>;

const ids = { notificationId: id, memberId: id };
const created = {
  ...ids,
  type: z.enum(TYPES),
  senderId: id.optional(),
  context,
  expiresAt: instant.optional(),
  isPersistent: z.boolean().optional(),
};
type Ids = z.output<z.ZodObject<typeof ids>>;
export type NewNotification = z.output<z.ZodObject<typeof created>> & { custom?: Custom };

export const events = {
  NotificationCreated: event({
    summary: 'A member was told of something.',
    facts: created,
    personal: {
      fields: { custom },
      key: ({ notificationId, memberId }) => itemKey(notificationId, memberId),
    },
  }),
  NotificationMarked: event({
    summary: 'A notification was read, dismissed, archived or made unread again.',
    facts: { ...ids, status: z.enum(STATUSES), inBulk: z.boolean() },
  }),
  NotificationDeleted: event({
    summary: 'A notification was deleted.',
    facts: ids,
    // Those that Kith itself takes back have no text and so no key, and can come by the thousand.
    erases: ({ notificationId }, { actorId }) => [actorId && notificationId],
  }),
};
export type Event = EventOf<typeof events>;

interface Notification {
  readonly ids: Ids;
  readonly status: Status | 'Deleted';
  readonly revision: number;
}
export type State = Notification | null;

function evolve(state: State, { type, data }: Event): State {
  const ids = { notificationId: data.notificationId, memberId: data.memberId };
  const revision = state ? state.revision + 1 : 0;
  if (type === 'NotificationMarked') return { ids, revision, status: data.status };
  return { ids, revision, status: type === 'NotificationCreated' ? 'Unread' : 'Deleted' };
}

function existing(state: State): Notification {
  if (!state || state.status === 'Deleted') throw notFound('Notification');
  return state;
}

/** One that was deleted is not made again. */
export function create(state: State, draft: NewNotification): Event[] {
  return state ? [] : [{ type: 'NotificationCreated', data: draft }];
}

export function mark(state: State, status: Status, seenRevision?: number): Event[] {
  const { ids, revision, status: current } = existing(state);
  if (seenRevision !== undefined && seenRevision !== revision) {
    throw conflict('The notification has changed since you read it. Fetch it again for a fresh rowVersion.');
  }
  return current === status ? [] : [{ type: 'NotificationMarked', data: { ...ids, status, inBulk: false } }];
}

export function markReadInBulk(state: State): Event[] {
  if (state?.status !== 'Unread') return [];
  return [{ type: 'NotificationMarked', data: { ...state.ids, status: 'Read', inBulk: true } }];
}

export function remove(state: State): Event[] {
  return [{ type: 'NotificationDeleted', data: existing(state).ids }];
}
