import { z } from 'zod';
import { type EventOf, event, id } from '../schema.ts';
import { canonicalEmail, caseless } from '../spelling.ts';
import { domainOf, type Link } from './links.ts';

/** One for all waves, so that accounts which are noticed at the same moment end in one case. */
export const STREAM_NAME = 'waves';

export const SIGNS = [
  'same-mailbox',
  'same-link',
  'same-domain',
  'same-text',
  'links-from-one-address',
  'same-target',
] as const;
export type Sign = (typeof SIGNS)[number];

export const events = {
  WaveNoticed: event({
    summary: 'New accounts that act as one were held for the staff. It comes again as the wave grows.',
    facts: { waveId: id, sign: z.enum(SIGNS), memberIds: z.array(id) },
  }),
};
export type Event = EventOf<typeof events>;

/** Something that newcomers can have in common. More than `limit` uses within an hour make a wave. */
export interface Trait {
  readonly sign: Sign;
  readonly value: string;
  readonly limit: number;
}

/** What follows a `+` leads to the same mailbox, and at Gmail so do dots. */
export function mailboxTrait(email: string): Trait {
  const [, name = '', domain = ''] = /^([^+]*).*@([^@]*)$/s.exec(canonicalEmail(email)) ?? [];
  const isGmail = domain === 'gmail.com' || domain === 'googlemail.com';
  const value = isGmail ? `${name.replaceAll('.', '')}@gmail.com` : `${name}@${domain}`;
  return { sign: 'same-mailbox', value, limit: 10 };
}

/** Honest people greet in the same few words. */
const SHORTEST_TELLING_TEXT = 30;

interface Writer {
  readonly hasFriends: boolean;
  readonly network: string | null;
}

/** A shared address alone is no sign, since a campus has one. Having friends earns the benefit of the doubt. */
export function traitsOf({ hasFriends, network }: Writer, text: string, links: readonly Link[]): Trait[] {
  const sameDomain = ({ host }: Link): Trait => ({
    sign: 'same-domain',
    value: `${domainOf(host)} ${hasFriends}`,
    limit: hasFriends ? 30 : 10,
  });
  if (hasFriends) return links.map(sameDomain);
  const traits = links.flatMap((link): Trait[] => [
    { sign: 'same-link', value: link.host + link.path, limit: 10 },
    sameDomain(link),
  ]);
  if (links.length > 0 && network) traits.push({ sign: 'links-from-one-address', value: network, limit: 10 });
  const words = caseless(text).replace(/\s+/g, ' ').trim();
  if (words.length >= SHORTEST_TELLING_TEXT) traits.push({ sign: 'same-text', value: words, limit: 10 });
  return traits;
}

/** Fewer than for the other signs, since each account may have posted before it shows this one. */
export const MOST_AT_ONE_TARGET = 8;

export const targetTrait = (toId: string): Trait => ({
  sign: 'same-target',
  value: toId,
  limit: MOST_AT_ONE_TARGET,
});

/** What a newcomer has done lately: a kind of approach and the stranger whom it went to, or `links`. */
export type Act = `${string} ${string}` | 'links';

/** They have approached one stranger in every way, and had no answer. One who has friends must have given links too. */
export function isPestering({ hasFriends }: Writer, acts: readonly Act[], toId: string): boolean {
  const hasTriedAll = ['comments', 'messages', 'requests'].every((kind) => acts.includes(`${kind} ${toId}`));
  return hasTriedAll && (!hasFriends || acts.includes('links'));
}
