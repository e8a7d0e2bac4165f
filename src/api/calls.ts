import { z } from 'zod';
import { acceptCall, declineCall, endCall, startCall } from '../commands/calls.ts';
import type { Command } from '../commands/engine/command.ts';
import { CALL_TYPES } from '../domain/calls/events.ts';
import { iceConfiguration } from '../operations/calls/ice-servers.ts';
import { findCurrentCall, listCalls, requireCall } from '../projections/calls/queries.ts';
import { Call, presentCall } from '../wire/calls.ts';
import { presentEach, type ViewContext } from '../wire/context.ts';
import { choice, guid, timestamp } from '../wire/fields.ts';
import { list } from './http/lists.ts';
import { created, ok } from './http/replies.ts';
import { type Route, route } from './http/route.ts';

const IceConfiguration = z.object({
  iceServers: z.array(
    z.object({
      urls: z.array(z.string()),
      username: z.string().optional(),
      credential: z.string().optional(),
    }),
  ),
  expiresAt: timestamp.nullable().meta({ description: 'When the TURN credentials stop working.' }),
});

async function showCall(context: ViewContext, callId: string): Promise<z.output<typeof Call>> {
  return presentCall(context, await requireCall(context.view, callId));
}

function responseRoute(
  action: 'accept' | 'decline' | 'end',
  summary: string,
  respond: (command: Command, callId: string) => Promise<void>,
): Route {
  return route(`POST /api/Call/{callId}/${action}`, {
    summary,
    access: 'User',
    reply: ok(Call),
    async handle(request) {
      await respond(request.command, request.params.callId);
      return showCall(request, request.params.callId);
    },
  });
}

export const callRoutes: Route[] = [
  route('POST /api/Call', {
    summary: 'Call a member, or the others in a conversation',
    description: 'The call is `Busy` if all of them are in another call or being rung by one.',
    access: 'User',
    body: z.object({
      recipientId: guid.optional(),
      conversationId: guid.optional(),
      type: choice(CALL_TYPES, { voice: 'audio' }).default('audio'),
    }),
    reply: created(Call),
    handle: async (request) => showCall(request, await startCall(request.command, request.body)),
  }),

  responseRoute('accept', 'Answer a ringing call', acceptCall),
  responseRoute('decline', 'Turn a ringing call down', declineCall),
  responseRoute('end', 'Hang up. A call goes on while two are left in it', endCall),

  route('GET /api/Call/history', {
    summary: 'Calls placed and received',
    access: 'User',
    reply: list(Call, { cursors: true }),
    handle: (request) => presentEach(request, presentCall, listCalls(request.view, request.paging)),
  }),

  route('GET /api/Call/current', {
    summary: 'The call that one is in or being rung by, or null',
    access: 'User',
    reply: ok(Call.nullable()),
    async handle(request) {
      const call = await findCurrentCall(request.view);
      return call ? presentCall(request, call) : null;
    },
  }),

  route('GET /api/Call/ice-servers', {
    summary: 'STUN and TURN servers for an RTCPeerConnection, with credentials that expire',
    access: 'User',
    reply: ok(IceConfiguration),
    handle: ({ platform, caller, view }) => iceConfiguration(platform.settings, caller.id, view.now),
  }),

  route('GET /api/Call/{callId}', {
    summary: 'Read a call',
    access: 'User',
    reply: ok(Call),
    handle: (request) => showCall(request, request.params.callId),
  }),
];
