import { NIL } from 'uuid';
import { DEFAULTS } from '../../domain/notifications/preferences.ts';
import { type Database, onlyRow, type Queryable, type Sql, sql } from '../../platform/postgres/database.ts';
import type { MemberRow } from '../accounts/queries.ts';
import type { CampaignRow } from './queries.ts';

/** Whether the member `m` is to get the campaign, as things stand now. Those who joined after it began are not. */
function isInAudience({ audience, startedAt }: CampaignRow): Sql {
  const { joinedAfter = '-infinity', joinedBefore = 'infinity' } = audience;
  const { activeSince = '-infinity', inactiveSince = 'infinity' } = audience;
  return sql`(m.email_verified and not m.suspended
    and coalesce((select (chosen ->> 'emailNotifications')::boolean from preferences where member_id = m.id),
      ${DEFAULTS.emailNotifications})
    and m.created_at >= ${joinedAfter} and m.created_at < ${joinedBefore} and m.created_at <= ${startedAt ?? 'infinity'}
    and m.last_active_at >= ${activeSince} and m.last_active_at < ${inactiveSince})`;
}

export async function countAudience(db: Database, campaign: CampaignRow): Promise<number> {
  const counting = sql`select count(*) from members m where ${isInAudience(campaign)}`;
  return (await onlyRow<{ count: number }>(db.adHoc, counting)).count;
}

/** The next members whose mail is due. Going on from the furthest one tried spares a walk past all before. */
export async function dueRecipients(
  db: Queryable,
  campaign: CampaignRow,
  now: Date,
  limit: number,
): Promise<MemberRow[]> {
  const untried = await db.query<MemberRow>(sql`
    select m.* from members m
    where ${isInAudience(campaign)} and m.id > coalesce(
      (select member_id from campaign_mails where campaign_id = ${campaign.id} order by member_id desc limit 1), ${NIL})
    order by m.id limit ${limit}`);
  if (untried.length > 0) return untried;

  // What is left behind: mail that was put off, or was in flight in a crash. Each gets its turn.
  return db.query(sql`
    select m.* from members m
    left join campaign_mails tried on tried.campaign_id = ${campaign.id} and tried.member_id = m.id
    where (tried.member_id is null or tried.retry_at <= ${now}) and ${isInAudience(campaign)}
    order by tried.attempted_at nulls first, m.id limit ${limit}`);
}

export async function nextRetry(db: Queryable, campaign: CampaignRow): Promise<Date | undefined> {
  const { time } = await onlyRow<{ time: string | null }>(
    db,
    sql`select min(tried.retry_at) as time from campaign_mails tried join members m on m.id = tried.member_id
      where tried.campaign_id = ${campaign.id} and tried.retry_at is not null and ${isInAudience(campaign)}`,
  );
  return time ? new Date(time) : undefined;
}

/** Of all campaigns together. */
export function attemptsSince(db: Queryable, since: Date): Promise<{ count: number; first: string | null }> {
  return onlyRow(
    db,
    sql`select count(*), min(attempted_at) as first from campaign_mails where attempted_at > ${since}`,
  );
}
