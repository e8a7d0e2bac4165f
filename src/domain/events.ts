import * as accounts from './accounts/events.ts';
import * as members from './accounts/member.ts';
import * as pictures from './accounts/pictures.ts';
import * as roles from './accounts/roles.ts';
import * as visits from './accounts/visits.ts';
import * as admin from './admin/events.ts';
import * as announcements from './announcements/events.ts';
import * as assistant from './assistant/events.ts';
import * as blogs from './blogs/events.ts';
import * as calls from './calls/events.ts';
import * as campaigns from './campaigns/events.ts';
import * as chat from './chat/events.ts';
import * as calendar from './events/events.ts';
import * as friendshipIds from './friendships/ids.ts';
import * as relationships from './friendships/relationship.ts';
import * as groups from './groups/events.ts';
import * as licenses from './licenses/events.ts';
import * as log from './log.ts';
import * as media from './media.ts';
import * as moderation from './moderation/events.ts';
import type { Writing } from './moderation/targets.ts';
import * as mutes from './mutes/events.ts';
import * as bulkRead from './notifications/bulk-read.ts';
import * as notification from './notifications/notification.ts';
import * as preferences from './notifications/preferences.ts';
import * as polls from './polls/events.ts';
import * as comments from './posts/comment.ts';
import * as postControls from './posts/controls.ts';
import * as linkPreviews from './posts/link-preview.ts';
import * as pins from './posts/pin.ts';
import * as posts from './posts/post.ts';
import * as reactions from './posts/reaction.ts';
import * as saves from './posts/save.ts';
import * as views from './posts/view.ts';
import * as privacy from './privacy.ts';
import { catalogue, type EventOf, type EventSchema } from './schema.ts';
import * as storyResponse from './stories/response.ts';
import * as story from './stories/story.ts';
import * as strangers from './strangers/events.ts';
import * as support from './support/events.ts';
import * as webhooks from './webhooks/events.ts';

/** Every event that the log can hold. */
export const eventSchemas = catalogue([
  log.events,
  members.events,
  accounts.events,
  visits.events,
  roles.events,
  friendshipIds.events,
  relationships.events,
  privacy.events,
  mutes.events,
  posts.events,
  views.events,
  saves.events,
  postControls.events,
  linkPreviews.events,
  pins.events,
  polls.events,
  groups.events,
  calendar.events,
  comments.events,
  reactions.events,
  notification.events,
  bulkRead.events,
  preferences.events,
  media.events,
  pictures.events,
  moderation.events,
  story.events,
  storyResponse.events,
  chat.events,
  calls.events,
  strangers.events,
  blogs.events,
  announcements.events,
  support.events,
  campaigns.events,
  licenses.events,
  assistant.events,
  webhooks.events,
  admin.events,
]);

export type DomainEvent = EventOf<typeof eventSchemas>;
export type EventType = DomainEvent['type'];

/** Who or what brought an event about. */
export interface Origin {
  readonly commandId: string;
  readonly actorId?: string;
  readonly impersonatorId?: string;
  /** The event that this one is a reaction to. */
  readonly causeId?: string;
  readonly requestId?: string;
  /** When `kith import` brought it in. Its own time is the original one, and nobody is told of it. */
  readonly importedAt?: string;
}

/** An event as read from the log. */
export type Recorded<Type extends EventType = EventType> = Extract<DomainEvent, { type: Type }> & {
  readonly id: string;
  readonly stream: string;
  readonly revision: number;
  readonly position: bigint;
  readonly time: string;
  readonly metadata: Origin & { readonly version: number };
};

/** A function for each type of event that is of interest. */
export type Handlers<Context, Result, Extra = unknown> = {
  readonly [Type in EventType]?: (event: Recorded<Type> & Extra, context: Context) => Result;
};

/** Calls each set's handler for the event, in order, and gives their results. */
export function handle<Context, Result, Extra>(
  sets: readonly Handlers<Context, Result, Extra>[],
  event: Recorded & Extra,
  context: Context,
): Result[] {
  const results: Result[] = [];
  for (const handlers of sets) {
    const handler = handlers[event.type] as
      | ((event: Recorded & Extra, context: Context) => Result)
      | undefined;
    if (handler) results.push(handler(event, context));
  }
  return results;
}

export function writingIn({ type, data }: DomainEvent): Writing | undefined {
  return eventSchemas[type].forOthers?.(data);
}

/** The same handler for every type of event whose schema has this declaration. */
export function onEach<Context, Result>(
  declaration: keyof EventSchema,
  handler: (event: Recorded, context: Context) => Result,
): Handlers<Context, Result> {
  const declaring = Object.entries(eventSchemas).filter(([, schema]) => schema[declaration]);
  return Object.fromEntries(declaring.map(([type]) => [type, handler]));
}

export function erasedBy({ type, data, metadata }: Recorded): string[] {
  return eventSchemas[type].erases?.(data, metadata).filter((id) => id !== undefined) ?? [];
}
