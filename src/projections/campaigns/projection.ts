import { sql } from '../../platform/postgres/database.ts';
import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import { campaignMails, campaigns, campaignUnsubscribes } from './tables.ts';

const UNPAUSED = { pause_reason: null, resumes_at: null };

const handlers: ProjectionHandlers = {
  CampaignDrafted({ data, time, ordinal }, rows) {
    const { campaignId: id, adminId, name = '', subject = '', body = '', audience } = data;
    const content = { name, subject, body, audience };
    rows.put(campaigns, { id, admin_id: adminId, ...content, status: 'Draft', created_at: time, ordinal });
  },
  CampaignEdited({ data: { campaignId: id, name = '', subject = '', body = '', audience } }, rows) {
    rows.patch(campaigns, { id }, { name, subject, body, audience });
  },
  CampaignScheduled({ data: { campaignId: id, sendAt } }, rows) {
    rows.patch(campaigns, { id }, { status: 'Scheduled', send_at: sendAt });
  },
  CampaignUnscheduled({ data: { campaignId: id } }, rows) {
    rows.patch(campaigns, { id }, { status: 'Draft', send_at: null });
  },
  CampaignStarted({ data: { campaignId: id, audienceSize }, time }, rows) {
    rows.patch(campaigns, { id }, { status: 'Sending', started_at: time, audience_size: audienceSize });
  },
  CampaignPaused({ data: { campaignId: id, reason, resumesAt } }, rows) {
    rows.patch(campaigns, { id }, { status: 'Paused', pause_reason: reason, resumes_at: resumesAt });
  },
  CampaignResumed({ data: { campaignId: id } }, rows) {
    rows.patch(campaigns, { id }, { status: 'Sending', ...UNPAUSED });
  },
  CampaignFinished({ data: { campaignId: id }, time }, rows) {
    rows.patch(campaigns, { id }, { status: 'Sent', ended_at: time });
  },
  CampaignCancelled({ data: { campaignId: id }, time }, rows) {
    rows.patch(campaigns, { id }, { status: 'Cancelled', ended_at: time, ...UNPAUSED });
  },
  CampaignDeleted({ data: { campaignId: id } }, rows) {
    rows.remove(campaigns, { id });
    rows.run(sql`delete from campaign_mails where campaign_id = ${id}`);
    rows.run(sql`delete from campaign_unsubscribes where campaign_id = ${id}`);
  },
  CampaignMailAttempted({ data, time }, rows) {
    rows.put(campaignMails, {
      campaign_id: data.campaignId,
      member_id: data.memberId,
      outcome: data.outcome,
      attempted_at: time,
      retry_at: data.retryAt,
    });
  },
  CampaignUnsubscribed({ data, time }, rows) {
    rows.put(campaignUnsubscribes, {
      campaign_id: data.campaignId,
      member_id: data.memberId,
      created_at: time,
    });
  },
};

export const campaignsProjection: Projection = {
  name: 'campaigns',
  version: 2,
  tables: [campaigns, campaignMails, campaignUnsubscribes],
  on: [handlers],
};
