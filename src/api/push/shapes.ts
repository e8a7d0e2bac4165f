import { z } from 'zod';
import type { PushAddress, PushDevice, PushResult } from '../../operations/push.ts';
import { isAuthSecret, isExpoToken, isP256dhKey, isPushEndpoint } from '../../platform/push/devices.ts';
import { id, label, timestamp } from '../../wire/fields.ts';
import { withoutBlanks } from '../../wire/input.ts';

/** In one spelling, so that a device cannot be registered twice. */
export const endpoint: z.ZodType<string> = label(2048)
  .refine(isPushEndpoint, 'This must be an https:// address.')
  .transform((address) => new URL(address).href);

export const expoToken: z.ZodType<string> = label(256).refine(
  isExpoToken,
  'This must be an Expo push token, such as ExponentPushToken[…].',
);

const browserKeys = z.object({
  p256dh: label(128).refine(isP256dhKey, 'This must be a P-256 public key in base64.'),
  auth: label(32).refine(isAuthSecret, 'This must be 16 bytes in base64.'),
});

/** A browser's `PushSubscription` has its two keys under `keys`. */
function liftKeys(body: unknown): unknown {
  const keys = withoutBlanks((body as { keys?: unknown } | null)?.keys, null);
  return typeof keys === 'object' ? { ...keys, ...(body as object) } : body;
}

export const BrowserAddress: z.ZodType<PushAddress> = z
  .preprocess(liftKeys, browserKeys.extend({ endpoint, keys: browserKeys.partial().optional() }))
  .transform(({ endpoint, p256dh, auth }) => ({ kind: 'browser' as const, endpoint, p256dh, auth }));

const kind = z.enum(['browser', 'expo']);

export const Device = z
  .object({
    id,
    kind,
    registeredAt: timestamp,
    isCurrentSession: z.boolean().meta({ description: "Whether the caller's session registered it." }),
  })
  .meta({ id: 'PushDevice' });

export function presentDevice(device: PushDevice, sessionId: string): z.output<typeof Device> {
  const { id, address, registeredAt } = device;
  return { id, kind: address.kind, registeredAt, isCurrentSession: device.sessionId === sessionId };
}

export const TestReport = z
  .object({
    sent: z.int().meta({ description: 'How many were delivered or queued.' }),
    failed: z.int(),
    devices: z.array(
      z.object({
        id,
        kind,
        status: z.enum(['delivered', 'queued', 'gone', 'retry', 'failed']),
        reason: z.string().nullable(),
      }),
    ),
  })
  .meta({ id: 'PushTestReport' });

export function presentTestReport(results: readonly PushResult[]): z.output<typeof TestReport> {
  const devices = results.map(({ device, outcome }) => ({
    id: device.id,
    kind: device.address.kind,
    status: outcome.status,
    reason: 'reason' in outcome ? outcome.reason : null,
  }));
  const sent = devices.filter(({ status }) => status === 'delivered' || status === 'queued').length;
  return { sent, failed: devices.length - sent, devices };
}
