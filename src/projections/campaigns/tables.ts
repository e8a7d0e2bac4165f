import type { Audience, Status } from '../../domain/campaigns/campaign.ts';
import type { Outcome } from '../../domain/campaigns/mailing.ts';
import { bigint, integer, json, nullable, oneOf, table, text, timestamp, uuid } from '../engine/table.ts';

export const campaigns = table({
  name: 'campaigns',
  columns: {
    id: uuid,
    admin_id: uuid,
    name: text,
    subject: text,
    body: text,
    audience: json<Audience>(),
    status: oneOf<Status>(),
    created_at: timestamp,
    ordinal: bigint,
    send_at: nullable(timestamp),
    started_at: nullable(timestamp),
    ended_at: nullable(timestamp),
    audience_size: nullable(integer),
    pause_reason: nullable(text),
    resumes_at: nullable(timestamp),
  },
  key: ['id'],
  indexes: ['(ordinal)'],
  owner: {
    column: 'admin_id',
    purge: 'keep',
    exported: { as: 'campaigns', select: 'id, name, subject, body, created_at' },
  },
});

// These two hold no address or name, so they stay when an account closes, and the figures with them.

export const campaignMails = table({
  name: 'campaign_mails',
  columns: {
    campaign_id: uuid,
    member_id: uuid,
    outcome: oneOf<Outcome>(),
    attempted_at: timestamp,
    retry_at: nullable(timestamp),
  },
  key: ['campaign_id', 'member_id'],
  indexes: ['(attempted_at)'],
  owner: { column: 'member_id', purge: 'keep', exported: false },
});

export const campaignUnsubscribes = table({
  name: 'campaign_unsubscribes',
  columns: { campaign_id: uuid, member_id: uuid, created_at: timestamp },
  key: ['campaign_id', 'member_id'],
  owner: { column: 'member_id', purge: 'keep', exported: false },
});
