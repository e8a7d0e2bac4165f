import { z } from 'zod';
import { id } from '../../api/shapes/fields.ts';
import type { View } from '../../projections/audience.ts';
import { onlineAmong } from '../../projections/presence/queries.ts';
import { type Delivery, type HubContext, type HubPart, hubPart, method } from '../hub.ts';
import { attendanceOf } from './attendance.ts';

const events = {
  UserOnline: id.describe("The member's id."),
  UserOffline: id.describe("The member's id."),
};

type Context = HubContext<typeof events>;

/**
 * Shows a member's presence to their circle, which must be mutual. The circle is read afresh for each
 * change, so a block or an unfriending holds at once.
 */
export function presenceWithin(circleName: string, circleOf: (view: View) => Promise<string[]>): HubPart {
  const listeners = new WeakMap<Context, number>();
  const countListeners = (context: Context, change: number): void =>
    void listeners.set(context, (listeners.get(context) ?? 0) + change);

  async function announce(
    context: Context,
    name: keyof typeof events,
    memberId: string,
  ): Promise<Delivery[]> {
    if (!listeners.get(context)) return [];
    return [context.clients.prepare(await circleOf(context.stageFor(memberId).view), name, memberId)];
  }

  return hubPart({
    events,
    methods: {
      GetOnlineUsers: method({
        summary: `The ids of the caller's ${circleName} who are online.`,
        args: () => z.object({}),
        result: z.array(id),
        handle: async ({ view }) => onlineAmong(view, await circleOf(view)),
      }),
    },
    on: {
      MemberCameOnline: ({ data }, context) => announce(context, 'UserOnline', data.memberId),
      MemberWentOffline: ({ data }, context) => announce(context, 'UserOffline', data.memberId),
    },
    connected(connection, context) {
      countListeners(context, 1);
      return attendanceOf(context.services).arrive(connection, false);
    },
    disconnected(connection, context) {
      countListeners(context, -1);
      return attendanceOf(context.services).leave(connection);
    },
  });
}
