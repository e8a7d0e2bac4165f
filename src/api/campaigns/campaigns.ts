import { z } from 'zod';
import {
  cancelCampaign,
  deleteCampaign,
  draftCampaign,
  editCampaign,
  resumeCampaign,
  scheduleCampaign,
  sendCampaignNow,
  unscheduleCampaign,
} from '../../commands/campaigns/campaigns.ts';
import { campaignMail } from '../../commands/campaigns/mail.ts';
import { STATUSES } from '../../domain/campaigns/campaign.ts';
import { compose } from '../../platform/mail/message.ts';
import { requireMember } from '../../projections/accounts/queries.ts';
import { figuresOf, listCampaigns, requireCampaign } from '../../projections/campaigns/queries.ts';
import { countAudience } from '../../projections/campaigns/recipient-queries.ts';
import { choice, instant } from '../../wire/fields.ts';
import { list } from '../http/lists.ts';
import { created, noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { Campaign, CampaignFigures, draft } from './shapes.ts';

function transition(
  verb: 'send' | 'unschedule' | 'cancel' | 'resume',
  summary: string,
  act: typeof cancelCampaign,
): Route {
  return route(`POST /api/EmailCampaign/{campaignId}/${verb}`, {
    summary,
    access: 'Admin',
    reply: ok(Campaign),
    handle: ({ command, params }) => act(command, params.campaignId),
  });
}

export const managementRoutes: Route[] = [
  route('POST /api/EmailCampaign', {
    summary: 'Draft a campaign',
    access: 'Admin',
    body: draft,
    reply: created(Campaign),
    handle: ({ command, body }) => draftCampaign(command, body),
  }),

  route('GET /api/EmailCampaign', {
    summary: 'The campaigns',
    access: 'Admin',
    query: { status: choice(STATUSES).optional() },
    reply: list(Campaign),
    handle: ({ view, query, paging }) => listCampaigns(view.db, query.status, paging),
  }),

  route('GET /api/EmailCampaign/{campaignId}', {
    summary: 'Read a campaign',
    access: 'Admin',
    reply: ok(Campaign),
    handle: ({ view, params }) => requireCampaign(view.db, params.campaignId),
  }),

  route('PUT /api/EmailCampaign/{campaignId}', {
    summary: 'Rewrite a draft, audience and all',
    access: 'Admin',
    body: draft,
    reply: ok(Campaign),
    handle: ({ command, params, body }) => editCampaign(command, params.campaignId, body),
  }),

  route('DELETE /api/EmailCampaign/{campaignId}', {
    summary: 'Erase a campaign that is neither scheduled nor going out',
    access: 'Admin',
    reply: noContent,
    handle: ({ command, params }) => deleteCampaign(command, params.campaignId),
  }),

  route('GET /api/EmailCampaign/{campaignId}/audience', {
    summary: "How many members are in a campaign's audience now",
    access: 'Admin',
    reply: ok(z.object({ count: z.int() })),
    handle: async ({ view: { db }, params }) => ({
      count: await countAudience(db, await requireCampaign(db, params.campaignId)),
    }),
  }),

  route('GET /api/EmailCampaign/{campaignId}/preview', {
    summary: 'The mail as the caller would get it',
    access: 'Admin',
    reply: ok(z.object({ subject: z.string(), text: z.string(), html: z.string() })),
    async handle({ command, platform, view, caller, params }) {
      const campaign = await requireCampaign(view.db, params.campaignId);
      const mail = await campaignMail(command.services, campaign, await requireMember(view, caller.id));
      const { text, html } = compose(mail, platform.settings.MAIL_FROM);
      return { subject: mail.subject, text: String(text), html: String(html) };
    },
  }),

  route('GET /api/EmailCampaign/{campaignId}/statistics', {
    summary: "A campaign's delivery figures",
    access: 'Admin',
    reply: ok(CampaignFigures),
    async handle({ view: { db }, params }) {
      const campaign = await requireCampaign(db, params.campaignId);
      return {
        status: campaign.status,
        audienceSize: campaign.audienceSize,
        pauseReason: campaign.pauseReason,
        ...(await figuresOf(db, campaign)),
      };
    },
  }),

  route('POST /api/EmailCampaign/{campaignId}/schedule', {
    summary: 'Set or move the time at which a campaign goes out',
    access: 'Admin',
    body: z.object({ sendAt: instant }),
    reply: ok(Campaign),
    handle: ({ command, params, body }) => scheduleCampaign(command, params.campaignId, body.sendAt),
  }),

  transition('send', 'Send a campaign now', sendCampaignNow),
  transition('unschedule', 'Make a scheduled campaign a draft again', unscheduleCampaign),
  transition('cancel', 'Stop a campaign for good', cancelCampaign),
  transition(
    'resume',
    'Carry on with a campaign that is paused, or that a restore has left standing',
    resumeCampaign,
  ),
];
