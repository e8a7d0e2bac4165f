import type { Audience, Status } from '../../domain/campaigns/campaign.ts';
import type { Outcome } from '../../domain/campaigns/mailing.ts';
import { bigint, integer, json, nullable, oneOf, table, text, timestamp, uuid } from '../engine/table.ts';

export const campaigns = table({
  name: 'campaigns',
  description: "Admins' mail campaigns.",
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
  notes: {
    audience: 'Whom it is for.',
    audience_size: 'How many that was when sending began.',
  },
  key: ['id'],
  indexes: ['(ordinal)'],
  owner: {
    column: 'admin_id',
    purge: 'keep',
    exported: { as: 'campaigns', select: 'id, name, subject, body, created_at' },
  },
});

export const campaignMails = table({
  name: 'campaign_mails',
  description:
    'The last attempt to mail each member for a campaign. It holds no address or name, and stays when the account closes.',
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
  description: 'Who unsubscribed through which campaign. It stays when the account closes.',
  columns: { campaign_id: uuid, member_id: uuid, created_at: timestamp },
  key: ['campaign_id', 'member_id'],
  owner: { column: 'member_id', purge: 'keep', exported: false },
});
