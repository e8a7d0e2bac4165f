import { z } from 'zod';
import { type EventType, eventSchemas } from '../../domain/events.ts';
import { MOST_EVENTS_SCANNED, searchEvents } from '../../operations/admin/event-log.ts';
import { requestsReporting } from '../../projections/moderation/queries.ts';
import { choice, guid, id, label, timestamp, wholeNumber } from '../../wire/fields.ts';
import { ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const LARGEST_PAGE = 100;
const TYPES = (Object.keys(eventSchemas) as EventType[]).sort();

const position = z
  .string()
  .trim()
  .regex(/^\d{1,40}$/, 'This must be a position: digits only.')
  .transform((digits) => BigInt(digits));

const LoggedEvent = z
  .object({
    id,
    stream: z.string(),
    revision: z.int(),
    position: z.string(),
    type: z.string(),
    time: timestamp,
    data: z.record(z.string(), z.unknown()),
    metadata: z.record(z.string(), z.unknown()),
  })
  .meta({ id: 'LoggedEvent' });

export const eventRoutes: Route[] = [
  route('GET /api/admin/events', {
    summary: 'Page through the log, oldest first, without personal fields',
    description: `A call looks at ${MOST_EVENTS_SCANNED} events at most, so a page can be empty and yet have a next. Reports about the caller are left out, with all that they caused.`,
    access: 'Admin',
    query: {
      about: guid.optional().meta({
        description:
          'Any id. Finds the events that name it, from an index. `after` must then be a `nextAfter` or `head` of the same search.',
      }),
      type: choice(TYPES).optional(),
      stream: label(200).optional().meta({ description: 'A name; or `post-*` for all that begin so.' }),
      requestId: guid.optional().meta({ description: "A response's `X-Request-Id`." }),
      after: position.optional().meta({ description: "An event's `position`, or the last `nextAfter`." }),
      pageSize: wholeNumber(1)
        .default(50)
        .meta({ description: `Anything over ${LARGEST_PAGE} counts as ${LARGEST_PAGE}.` }),
    },
    reply: ok(
      z.object({
        items: z.array(LoggedEvent),
        hasNext: z.boolean(),
        nextAfter: z.string(),
        head: z.string(),
      }),
    ),
    async handle({ command, query }) {
      const withoutRequestIds = await requestsReporting(command.view.db, command.actorId);
      const limit = Math.min(query.pageSize, LARGEST_PAGE);
      const { events, reached, head } = await searchEvents(command.services, {
        ...query,
        limit,
        withoutRequestIds,
      });
      return {
        items: events.map((event) => ({
          ...event,
          metadata: { ...event.metadata },
        })),
        hasNext: reached !== head,
        nextAfter: reached,
        head,
      };
    },
  }),

  route('GET /api/admin/events/types', {
    summary: 'Every type of event',
    access: 'Admin',
    reply: ok(z.array(z.object({ type: z.string(), summary: z.string(), version: z.int() }))),
    handle: () =>
      TYPES.map((type) => ({
        type,
        summary: eventSchemas[type].summary,
        version: eventSchemas[type].version,
      })),
  }),
];
