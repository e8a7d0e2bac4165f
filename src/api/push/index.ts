import { z } from 'zod';
import { requireNotImpersonated } from '../../commands/accounts/proof.ts';
import type { Command } from '../../commands/engine/command.ts';
import { invalid } from '../../domain/refusal.ts';
import type { Caller } from '../../operations/accounts/authentication.ts';
import {
  ownDevices,
  type PushAddress,
  registerDevice,
  sendTestPush,
  unregisterDevice,
} from '../../operations/push.ts';
import { createdOrRepeated, noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import {
  BrowserAddress,
  Device,
  endpoint,
  expoToken,
  presentDevice,
  presentTestReport,
  TestReport,
} from './shapes.ts';

const whichDevice = { endpoint: endpoint.optional(), token: expoToken.optional() };

async function register(
  command: Command,
  caller: Caller,
  address: PushAddress,
): Promise<{ isNew: boolean; data: z.output<typeof Device> }> {
  requireNotImpersonated(caller);
  const { sessionId } = caller;
  const { device, isNew } = await registerDevice(command, sessionId, address);
  return { isNew, data: presentDevice(device, sessionId) };
}

export const pushRoutes: Route[] = [
  route('GET /api/push-subscriptions/vapid-public-key', {
    summary: 'The applicationServerKey with which a page subscribes',
    access: 'User',
    aliases: ['GET /api/PushSubscription/vapid-public-key'],
    reply: ok(z.object({ publicKey: z.string() })),
    handle: ({ command }) => ({ publicKey: command.services.push.browser.publicKey }),
  }),

  route('POST /api/push-subscriptions', {
    summary: 'Register a browser for push',
    description:
      '`p256dh` and `auth` may also come inside `keys`. The browser gets pushes until this session ends, or another registers it.',
    access: 'User',
    aliases: ['POST /api/PushSubscription', 'POST /api/notifications/push/subscribe'],
    body: BrowserAddress,
    reply: createdOrRepeated(Device),
    handle: ({ command, caller, body }) => register(command, caller, body),
  }),

  route('POST /api/push-subscriptions/expo', {
    summary: 'Register a phone for push through Expo',
    description: 'The phone gets pushes until this session ends, or another registers it.',
    access: 'User',
    aliases: ['POST /api/PushSubscription/expo'],
    body: z.object({ token: expoToken }),
    reply: createdOrRepeated(Device),
    handle: ({ command, caller, body }) => register(command, caller, { kind: 'expo', token: body.token }),
  }),

  route('GET /api/push-subscriptions', {
    summary: "The caller's devices, newest first",
    access: 'User',
    aliases: ['GET /api/PushSubscription'],
    reply: ok(z.array(Device)),
    handle: async ({ command, caller }) =>
      (await ownDevices(command)).map((device) => presentDevice(device, caller.sessionId)),
  }),

  route('DELETE /api/push-subscriptions', {
    summary: 'Stop pushing to a device',
    description: "Takes a browser's `endpoint` or a phone's `token`, in the body or the query.",
    access: 'User',
    aliases: [
      'DELETE /api/PushSubscription',
      'DELETE /api/push-subscriptions/expo',
      'DELETE /api/PushSubscription/expo',
    ],
    query: whichDevice,
    body: z.object(whichDevice),
    reply: noContent,
    async handle({ command, query, body }) {
      const address = body.endpoint ?? body.token ?? query.endpoint ?? query.token;
      if (!address) throw invalid('endpoint', 'Give the endpoint of a browser, or the token of a phone.');
      await unregisterDevice(command, address);
    },
  }),

  route('POST /api/push-subscriptions/test', {
    summary: "Push to the caller's devices now, and report on each",
    description: 'It passes by the queue and the preferences, and is not tried again.',
    access: 'User',
    aliases: ['POST /api/PushSubscription/test'],
    reply: ok(TestReport),
    handle: async ({ command }) => presentTestReport(await sendTestPush(command)),
  }),
];
