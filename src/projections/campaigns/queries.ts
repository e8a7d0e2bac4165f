import type { NewCampaign, Status } from '../../domain/campaigns/campaign.ts';
import { found } from '../../domain/refusal.ts';
import { onlyRow, type Queryable, sql } from '../../platform/postgres/database.ts';
import { type Paging, type Slice, slice } from '../paging.ts';

export interface CampaignRow extends NewCampaign {
  readonly id: string;
  readonly status: Status;
  readonly createdBy: string;
  readonly createdAt: string;
  readonly sendAt: string | null;
  readonly startedAt: string | null;
  readonly endedAt: string | null;
  readonly audienceSize: number | null;
  readonly pauseReason: string | null;
  readonly resumesAt: string | null;
}

const columns = sql`id, name, subject, body, audience, status, admin_id as "createdBy", created_at as "createdAt",
  send_at as "sendAt", started_at as "startedAt", ended_at as "endedAt", audience_size as "audienceSize",
  pause_reason as "pauseReason", resumes_at as "resumesAt"`;

export async function requireCampaign(db: Queryable, id: string): Promise<CampaignRow> {
  const [row] = await db.query<CampaignRow>(sql`select ${columns} from campaigns where id = ${id}`);
  return found(row, 'Campaign');
}

export function listCampaigns(
  db: Queryable,
  status: Status | undefined,
  paging: Paging,
): Promise<Slice<CampaignRow>> {
  return slice(db, paging, {
    select: columns,
    from: sql`campaigns where status = coalesce(${status}, status)`,
    orderBy: [sql`ordinal`],
  });
}

export interface Figures {
  readonly sent: number;
  readonly refused: number;
  readonly deferred: number;
  readonly failed: number;
  readonly unsubscribed: number;
}

/** Once a campaign has ended, what was deferred will not be tried again, and counts as failed. */
export function figuresOf(db: Queryable, { id, status }: CampaignRow): Promise<Figures> {
  const isSending = sql`${status === 'Sending' || status === 'Paused'}::boolean`;
  return onlyRow(
    db,
    sql`select count(*) filter (where outcome = 'Sent') as sent,
        count(*) filter (where outcome = 'Refused') as refused,
        count(*) filter (where retry_at is not null and ${isSending}) as deferred,
        count(*) filter (where outcome = 'Failed' or (retry_at is not null and not ${isSending})) as failed,
        (select count(*) from campaign_unsubscribes where campaign_id = ${id}) as unsubscribed
      from campaign_mails where campaign_id = ${id}`,
  );
}
