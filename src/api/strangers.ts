import { z } from 'zod';
import type { Command } from '../commands/engine/command.ts';
import { joinStrangers, leaveStrangers, nextStranger } from '../commands/strangers/lobby.ts';
import { reportStranger, writeToStranger } from '../commands/strangers/pairs.ts';
import { found } from '../domain/refusal.ts';
import { setApart } from '../operations/admission.ts';
import { findSide, findWait, listStrangerMessages } from '../projections/strangers/queries.ts';
import { presentEach, type ViewContext } from '../wire/context.ts';
import { filledText, guid, id } from '../wire/fields.ts';
import { presentStrangerMessage, StrangerMessage, StrangerStatus } from '../wire/strangers.ts';
import { list } from './http/lists.ts';
import { created, ok } from './http/replies.ts';
import { type Route, route } from './http/route.ts';

const pairId = guid.optional().meta({ description: 'The latest pair, if left out.' });

async function showStatus({ view }: ViewContext): Promise<z.output<typeof StrangerStatus>> {
  // In this order, a match between the two reads cannot make the member look idle.
  const wait = await findWait(view);
  const side = await findSide(view);
  const none = { pairId: null, matchedAt: null, waitsUntil: null };
  if (side?.isLive) return { status: 'Matched', ...none, pairId: side.pairId, matchedAt: side.matchedAt };
  return wait ? { status: 'Waiting', ...none, waitsUntil: wait.waitsUntil } : { status: 'Idle', ...none };
}

function lobbyRoute(
  action: 'join' | 'next' | 'leave',
  summary: string,
  act: (command: Command) => Promise<void>,
): Route {
  return route(`POST /api/StrangerChat/${action}`, {
    summary,
    access: 'User',
    rateLimit: action === 'leave' ? setApart('block') : undefined,
    reply: ok(StrangerStatus),
    async handle(call) {
      await act(call.command);
      return showStatus(call);
    },
  });
}

export const strangerRoutes: Route[] = [
  lobbyRoute('join', 'Meet a stranger, or wait for one', joinStrangers),
  lobbyRoute('next', 'Leave this stranger and look for another', nextStranger),
  lobbyRoute('leave', 'Leave the chat or the queue', leaveStrangers),

  route('GET /api/StrangerChat/status', {
    summary: 'Whether one is idle, waiting or matched',
    access: 'User',
    reply: ok(StrangerStatus),
    handle: showStatus,
  }),

  route('POST /api/StrangerChat/messages', {
    summary: 'Write to the stranger',
    access: 'User',
    body: (settings) => z.object({ content: filledText(settings.MAX_MESSAGE_LENGTH), pairId }),
    reply: created(StrangerMessage),
    handle: async (call) =>
      presentStrangerMessage(call, await writeToStranger(call.command, call.body.content, call.body.pairId)),
  }),

  route('GET /api/StrangerChat/messages', {
    summary: "A pair's messages, until they are erased",
    access: 'User',
    query: { pairId },
    reply: list(StrangerMessage, { cursors: true }),
    async handle(call) {
      const side = found(await findSide(call.view, call.query.pairId), 'Chat');
      return presentEach(call, presentStrangerMessage, listStrangerMessages(call.view, side, call.paging));
    },
  }),

  route('POST /api/StrangerChat/report', {
    summary: 'Report the stranger to the moderators, and leave',
    access: 'User',
    rateLimit: setApart('report'),
    body: z.object({ reason: filledText(2000), pairId }),
    reply: created(z.object({ id, status: z.literal('Open') })),
    handle: async ({ command, body }) => ({
      id: await reportStranger(command, body.reason, body.pairId),
      status: 'Open' as const,
    }),
  }),
];
