import type { AnyCommand, Command } from '../commands/engine/command.ts';
import { invalid, unauthorized } from '../domain/refusal.ts';
import { RefusedAddress } from '../platform/http/outbound.ts';
import type { PushMessage } from '../platform/push/message.ts';
import type { PushOutcome } from '../platform/push/outcome.ts';
import * as Devices from '../vault/push-devices.ts';

export type PushAddress = Devices.PushAddress;
export type PushDevice = Devices.PushDevice;

export interface PushResult {
  readonly device: PushDevice;
  readonly outcome: PushOutcome;
}

const TEST_PUSHES = { name: 'test pushes', limit: 10, seconds: 60 };

export async function registerDevice(
  { services, actorId, now }: Command,
  sessionId: string,
  address: PushAddress,
): Promise<{ device: PushDevice; isNew: boolean }> {
  if (address.kind === 'browser') {
    await services.outbound.check(address.endpoint).catch((error: unknown) => {
      throw error instanceof RefusedAddress ? invalid('endpoint', `${error.message}.`) : error;
    });
  }
  const saved = await Devices.saveDevice(services.vault, { id: sessionId, memberId: actorId }, address, now);
  if (!saved) throw unauthorized('The session has ended.');
  return saved;
}

export function unregisterDevice({ services, actorId }: Command, endpointOrToken: string): Promise<void> {
  return Devices.removeDevice(services.vault, actorId, endpointOrToken);
}

export function ownDevices({ services, actorId, now }: Command): Promise<PushDevice[]> {
  return Devices.devicesOf(services.vault, actorId, now);
}

/** Makes one attempt at each device, all at once, and forgets those that turn out to be gone. */
export async function pushTo(
  { services: { push, db }, now }: AnyCommand,
  devices: readonly PushDevice[],
  message: PushMessage,
): Promise<PushResult[]> {
  const tokens = devices.flatMap(({ address }) => (address.kind === 'expo' ? address.token : []));
  const tickets = push.expo.send(tokens.map((token) => ({ token, message })));
  const outcomeFor = async (address: PushAddress): Promise<PushOutcome> =>
    address.kind === 'browser'
      ? push.browser.send(address, message)
      : ((await tickets)[tokens.indexOf(address.token)] as PushOutcome);

  const results = await Promise.all(
    devices.map(async (device) => ({ device, outcome: await outcomeFor(device.address) })),
  );
  const goneIds = results.filter(({ outcome }) => outcome.status === 'gone').map(({ device }) => device.id);
  await Devices.forgetGoneDevices(db, goneIds, now);
  return results;
}

/** Straight to the caller's devices, whatever their preferences. */
export async function sendTestPush(command: Command): Promise<PushResult[]> {
  const { limits, settings } = command.services;
  await limits.require(TEST_PUSHES, command.actorId);
  return pushTo(command, await ownDevices(command), {
    title: settings.SITE_NAME,
    body: 'Push notifications reach this device.',
    data: { type: 'Test' },
    ttlSeconds: 60,
    urgency: 'high',
  });
}
