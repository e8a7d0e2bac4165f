import { fill, paragraphsOf } from '../../domain/campaigns/template.ts';
import { derivedId } from '../../domain/ids.ts';
import type { MailMessage } from '../../platform/mail/index.ts';
import type { MemberRow } from '../../projections/accounts/queries.ts';
import type { CampaignRow } from '../../projections/campaigns/queries.ts';
import type { Services } from '../../services.ts';
import { unsubscribeUrl } from './unsubscribe.ts';

export async function campaignMail(
  services: Services,
  campaign: CampaignRow,
  member: MemberRow,
): Promise<MailMessage> {
  const siteName = services.settings.SITE_NAME;
  const values = {
    firstName: member.first_name,
    lastName: member.last_name,
    fullName: member.full_name,
    username: member.username,
    siteName,
  };
  return {
    id: derivedId(campaign.id, member.id),
    to: member.email,
    memberId: member.id,
    subject: fill(campaign.subject, values),
    paragraphs: [
      ...paragraphsOf(campaign.body).map((paragraph) => fill(paragraph, values)),
      `You get this mail as a member of ${siteName}.`,
    ],
    unsubscribeUrl: await unsubscribeUrl(services, { campaignId: campaign.id, memberId: member.id }),
    headers: { Precedence: 'bulk' },
  };
}
