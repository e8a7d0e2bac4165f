import * as Wave from '../../domain/moderation/wave.ts';
import { earlier, HOUR, MINUTE } from '../../platform/clock.ts';
import {
  findPestererFrom,
  findWaveActiveSince,
  untrustedAmong,
} from '../../projections/moderation/newcomer-queries.ts';
import { type AnyCommand, idFor, newCommand } from '../engine/command.ts';
import { executeInTurn } from '../engine/execute.ts';

const WINDOW_MS = HOUR;
/** Accounts that are noticed this soon after others join their case, whatever the sign. */
const SAME_WAVE_WITHIN_MS = 10 * MINUTE;

interface Use {
  readonly memberId: string;
  /** An edit is not another use. */
  readonly itemId?: string;
}
type TimedUse = Use & { readonly at: number };

/** Notes a use, and gives the members behind the recent ones if those are too many. */
function sharersOf(
  { services, now }: AnyCommand,
  { sign, value, limit }: Wave.Trait,
  use: Use,
): Promise<string[]> {
  const { cache, mutex, signer, db } = services;
  // In the cache and under a digest, so that no trace of members' words or addresses outlasts the hour.
  const key = `trait ${signer.sign('trait', sign, value)}`;
  return mutex.run(key, async () => {
    const earlierUses = ((await cache.get<TimedUse[]>(key)) ?? []).filter(
      ({ memberId, itemId, at }) =>
        at > now.getTime() - WINDOW_MS && !(memberId === use.memberId && itemId === use.itemId),
    );
    let uses = [...earlierUses.slice(-limit), { ...use, at: now.getTime() }];
    if (uses.length > limit) {
      const untrusted = await untrustedAmong(
        db,
        uses.map(({ memberId }) => memberId),
      );
      uses = uses.filter(({ memberId }) => untrusted.some((each) => each.memberId === memberId));
    }
    await cache.set(key, uses, { bytes: 150 * uses.length, ttlMs: WINDOW_MS });
    return uses.length > limit ? uses.map(({ memberId }) => memberId) : [];
  });
}

function hold({ services, origin }: AnyCommand, sign: Wave.Sign, sharers: readonly string[]): Promise<void> {
  // A command of its own: it must stand although the request that caused it is refused.
  const command = newCommand(services, undefined, { requestId: origin.requestId });
  return executeInTurn(command, Wave.STREAM_NAME, async (): Promise<Wave.Event[]> => {
    const members = await untrustedAmong(services.db, sharers);
    const memberIds = members.filter(({ waveId }) => !waveId).map(({ memberId }) => memberId);
    if (memberIds.length === 0) return [];
    const waveId =
      members.find((member) => member.waveId)?.waveId ??
      (await findWaveActiveSince(services.db, earlier(command.now, SAME_WAVE_WITHIN_MS))) ??
      idFor(command, 'wave');
    return [{ type: 'WaveNoticed', data: { waveId, sign, memberIds } }];
  });
}

/** If too many newcomers have one of the traits, all of them are held for the staff. */
export async function makesWave(
  command: AnyCommand,
  traits: readonly Wave.Trait[],
  use: Use,
): Promise<boolean> {
  const sharers = await Promise.all(traits.map((trait) => sharersOf(command, trait, use)));
  const telling = traits.find((_, index) => sharers[index]?.length);
  if (telling) await hold(command, telling.sign, sharers.flat());
  return Boolean(telling);
}

/** Adds to what a newcomer has done without a pause of an hour, and gives all of it. */
export function noteActs(
  { services }: AnyCommand,
  memberId: string,
  acts: readonly Wave.Act[],
): Promise<Wave.Act[]> {
  const { cache, mutex } = services;
  const key = `newcomer's acts ${memberId}`;
  return mutex.run(key, async () => {
    const all = [...new Set([...((await cache.get<Wave.Act[]>(key)) ?? []), ...acts])];
    await cache.set(key, all, { bytes: 100 * all.length, ttlMs: WINDOW_MS });
    return all;
  });
}

/** Without this, each further account of a `same-target` wave could post once before it was held. */
export async function joinsWaveFrom(
  command: AnyCommand,
  network: string,
  memberId: string,
): Promise<boolean> {
  const heldId = await findPestererFrom(command.services.db, network, earlier(command.now, WINDOW_MS));
  if (heldId) await hold(command, 'same-target', [heldId, memberId]);
  return Boolean(heldId);
}
