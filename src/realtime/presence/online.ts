import { z } from 'zod';
import { findMembers } from '../../projections/accounts/queries.ts';
import type { View } from '../../projections/audience.ts';
import { onlineAmong } from '../../projections/presence/queries.ts';
import { privacyOf } from '../../projections/privacy/queries.ts';
import { id } from '../../wire/fields.ts';
import { type Delivery, type HubContext, type HubPart, hubPart, method } from '../hub.ts';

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
  async function announce(
    context: Context,
    name: keyof typeof events,
    memberId: string,
  ): Promise<Delivery[]> {
    return [context.clients.prepare(await circleOf(context.contextFor(memberId).view), name, memberId)];
  }

  async function announceUnlessHidden(
    context: Context,
    name: keyof typeof events,
    memberId: string,
  ): Promise<Delivery[]> {
    if (context.clients.isEmpty) return [];
    const { showOnlineStatus } = await privacyOf(context.services.db, memberId);
    return showOnlineStatus ? announce(context, name, memberId) : [];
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
      MemberCameOnline: ({ data }, context) => announceUnlessHidden(context, 'UserOnline', data.memberId),
      MemberWentOffline: ({ data }, context) => announceUnlessHidden(context, 'UserOffline', data.memberId),
      async PrivacyChanged({ data: { memberId, changes } }, context) {
        if (changes.showOnlineStatus === undefined) return [];
        const { view } = context.contextFor(memberId);
        const [member] = await findMembers(view, [memberId]);
        if (!member?.online_until || new Date(member.online_until) <= view.now) return [];
        return changes.showOnlineStatus
          ? announceUnlessHidden(context, 'UserOnline', memberId)
          : announce(context, 'UserOffline', memberId);
      },
    },
    connected: (connection, { presence }) => presence.arrive(connection, false),
    disconnected: (connection, { presence }) => presence.leave(connection),
  });
}
