import { MOST_AT_ONE_TARGET } from '../../domain/moderation/wave.ts';
import { earlier, HOUR } from '../../platform/clock.ts';
import { type Queryable, type Sql, sql } from '../../platform/postgres/database.ts';
import { lookupOne } from '../../platform/postgres/lookup.ts';
import type { Settings } from '../../platform/settings.ts';
import { areFriends } from '../audience.ts';

/** Who counts as a newcomer at one moment: whoever signed up after `since`, or perhaps has not verified. */
export interface NewcomerRule {
  readonly since: Date;
  readonly needsVerifying: boolean;
}

/** Nothing if the limits are off. */
export function newcomerRule({ NEWCOMER_HOURS, SMTP_URL }: Settings, now: Date): NewcomerRule | undefined {
  if (NEWCOMER_HOURS === 0) return undefined;
  return { since: earlier(now, NEWCOMER_HOURS * HOUR), needsVerifying: Boolean(SMTP_URL) };
}

type RuleInSql = Record<keyof NewcomerRule, Sql>;

const inSql = ({ since, needsVerifying }: NewcomerRule): RuleInSql => ({
  since: sql`${since}::timestamptz`,
  needsVerifying: sql`${needsVerifying}::boolean`,
});

const isUntrusted = sql`(not s.trusted and not exists (select from member_roles r where r.member_id = s.member_id))`;

/** The member's row `s` of `sign_ups`, if they are a newcomer. One in a wave stays so until the staff decide. */
function newcomer(memberId: Sql, { since, needsVerifying }: RuleInSql): Sql {
  return sql`sign_ups s where s.member_id = ${memberId} and ${isUntrusted} and (
    s.wave_id is not null or s.created_at > ${since}
    or (${needsVerifying} and not (select email_verified from members verifying where verifying.id = s.member_id)))`;
}

const hasFriends = sql`exists (select from friendships any_friend where any_friend.member_id = s.member_id)`;

export function isNewcomer(memberId: Sql, rule: NewcomerRule | undefined): Sql {
  return rule ? sql`exists (select from ${newcomer(memberId, inSql(rule))})` : sql`false`;
}

/** What they made stays until the staff decide, but is recommended to nobody. */
export const isHeld = (memberId: Sql): Sql =>
  sql`exists (select from sign_ups held where held.member_id = ${memberId} and held.wave_id is not null)`;

/** A newcomer sets trends only once they have a friend, and never from within a wave. */
export function countsInTrends(authorId: Sql, rule: NewcomerRule | undefined): Sql {
  if (!rule) return sql`true`;
  return sql`not exists (select from ${newcomer(authorId, inSql(rule))} and (s.wave_id is not null or not ${hasFriends}))`;
}

export interface Newcomer {
  readonly isHeld: boolean;
  readonly hasFriends: boolean;
  readonly isVerified: boolean;
  /** The other member is their friend, follows them, or has answered or accepted their messages. */
  readonly isKnown: boolean;
  /** Where they signed up: an IPv4 address, or the first half of an IPv6 one. */
  readonly network: string | null;
}

export const findNewcomer = lookupOne<NewcomerRule & { memberId: string; otherId?: string }, Newcomer>(
  { memberId: 'uuid', otherId: 'uuid', since: 'timestamptz', needsVerifying: 'boolean' },
  ({ memberId, otherId, ...rule }) => sql`
    select s.wave_id is not null as "isHeld", ${hasFriends} as "hasFriends",
      (select email_verified from members where id = s.member_id) as "isVerified",
      network(set_masklen(s.address::inet, case family(s.address::inet) when 4 then 32 else 64 end))::text as network,
      (${otherId} = ${memberId} or ${areFriends(otherId, memberId)}
        or exists (select from follows where follower_id = ${otherId} and followed_id = ${memberId})
        or exists (select from conversation_seats mine join conversation_seats theirs using (conversation_id)
          where mine.member_id = ${memberId} and mine.partner_id = ${otherId} and theirs.member_id = ${otherId}
            and (theirs.accepted or theirs.sent_count > 0))) is true as "isKnown"
    from ${newcomer(memberId, rule)}`,
);

/** Those of the members whom the staff have not cleared, each with the wave that holds them, if any. */
export function untrustedAmong(
  db: Queryable,
  ids: readonly string[],
): Promise<{ memberId: string; waveId: string | null }[]> {
  return db.query(sql`
    select member_id as "memberId", wave_id as "waveId" from sign_ups s where member_id = any(${ids}::uuid[]) and ${isUntrusted}`);
}

export async function findWaveActiveSince(db: Queryable, since: Date): Promise<string | undefined> {
  const [wave] = await db.query<{ id: string }>(sql`
    select id from moderation_cases where severity = 3 and target_type = 'Wave' and closed_at is null and raised_at > ${since}
    order by ordinal desc limit 1`);
  return wave?.id;
}

/** One of the accounts that a wave with the sign `same-target` holds from a network, if enough came from there. */
export async function findPestererFrom(
  db: Queryable,
  network: string,
  since: Date,
): Promise<string | undefined> {
  const [held] = await db.query<{ id: string }>(sql`
    select s.member_id as id from moderation_cases c join sign_ups s on s.wave_id = c.id
    where c.severity = 3 and c.target_type = 'Wave' and c.closed_at is null and c.raised_at > ${since}
      and 'same-target' = any(c.reasons) and s.address::inet <<= ${network}::inet
    offset ${MOST_AT_ONE_TARGET} limit 1`);
  return held?.id;
}

export async function memberIdsOfWave(db: Queryable, waveId: string): Promise<string[]> {
  const rows = await db.query<{ id: string }>(
    sql`select member_id as id from sign_ups s where wave_id = ${waveId} and ${isUntrusted}`,
  );
  return rows.map(({ id }) => id);
}

/** Open waves with no account left that is held and in sight. */
export async function idsOfSpentWaves(db: Queryable): Promise<string[]> {
  const rows = await db.query<{ id: string }>(sql`
    select id from moderation_cases c where severity = 3 and target_type = 'Wave' and closed_at is null and not exists (
      select from sign_ups s join members m on m.id = s.member_id where s.wave_id = c.id and not m.suspended)`);
  return rows.map(({ id }) => id);
}
