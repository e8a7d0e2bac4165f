import { z } from 'zod';
import { callSignals, relaySignal } from '../operations/calls/signals.ts';
import { findOwnCall, type OwnCallRow, participantIds } from '../projections/calls/queries.ts';
import { Call, presentCall } from '../wire/calls.ts';
import { freeObject, guid, id, storable } from '../wire/fields.ts';
import { type Delivery, type HubContext, type HubPart, hubPart, method } from './hub.ts';

/** Several times the size of a browser's offer for audio and video. */
const MOST_SIGNAL_BYTES = 32 * 1024;

const signal = z
  .union([storable, freeObject], 'This must be text, or an object nested at most 8 deep.')
  .refine(
    (value) => Buffer.byteLength(JSON.stringify(value)) <= MOST_SIGNAL_BYTES,
    `The limit is ${MOST_SIGNAL_BYTES} bytes.`,
  );

const events = {
  IncomingCall: Call,
  CallUpdated: Call,
  CallSignal: z.object({
    callId: id,
    fromUserId: id,
    toUserId: id,
    signal: z.union([z.string(), z.record(z.string(), z.unknown())]),
  }),
};

type Context = HubContext<typeof events>;

/** Sends each connected member the call as they see it now, if `isDue` says so. */
async function tell(
  { clients, contextFor }: Context,
  memberIds: readonly string[],
  name: 'IncomingCall' | 'CallUpdated',
  callId: string,
  isDue: (call: OwnCallRow, memberId: string) => boolean,
): Promise<Delivery[]> {
  const prepare = async (memberId: string): Promise<Delivery[]> => {
    const context = contextFor(memberId);
    const call = await findOwnCall(context.view, callId);
    return call && isDue(call, memberId)
      ? [clients.prepare([memberId], name, presentCall(context, call))]
      : [];
  };
  return (await Promise.all(memberIds.filter((memberId) => clients.has(memberId)).map(prepare))).flat();
}

/** Those whom a change concerns hear of it even if a block now hides the call from them: they must hang up. */
async function update(
  context: Context,
  callId: string,
  concernedIds: readonly string[],
): Promise<Delivery[]> {
  const memberIds = await participantIds(context.services.db, callId);
  const isDue = (call: OwnCallRow, memberId: string): boolean =>
    call.isVisible || concernedIds.includes(memberId);
  return tell(context, memberIds, 'CallUpdated', callId, isDue);
}

export const calls: HubPart = hubPart({
  events,
  methods: {
    CallSignal: method({
      summary: 'Pass an offer, an answer or an ICE candidate to another participant.',
      args: () => z.object({ callId: guid, toUserId: guid, signal }),
      handle: ({ command, args }) => relaySignal(command, args),
    }),
  },
  start({ services, clients }) {
    services.bus.subscribe(callSignals, (relayed) => clients.send([relayed.toUserId], 'CallSignal', relayed));
  },
  on: {
    async CallStarted({ data: { callId, callerId, calleeIds } }, context) {
      const deliveries = await Promise.all([
        tell(
          context,
          calleeIds,
          'IncomingCall',
          callId,
          (call) => call.isVisible && call.ownStatus === 'Ringing',
        ),
        tell(context, [callerId], 'CallUpdated', callId, (call) => call.isVisible),
      ]);
      return deliveries.flat();
    },
    CallAccepted: ({ data }, context) => update(context, data.callId, [data.memberId]),
    CallDeclined: ({ data }, context) => update(context, data.callId, [data.memberId]),
    CallLeft: ({ data }, context) => update(context, data.callId, [data.memberId]),
    CallMissed: ({ data }, context) => update(context, data.callId, data.memberIds),
    CallEnded: ({ data }, context) => update(context, data.callId, data.memberIds),
  },
});
