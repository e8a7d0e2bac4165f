import * as Mailing from '../../domain/campaigns/mailing.ts';
import { invalid } from '../../domain/refusal.ts';
import { publicUrl } from '../../platform/settings.ts';
import { hasAccount } from '../../projections/members/queries.ts';
import { type AnyCommand, actingAs, type Platform } from '../command.ts';
import { execute } from '../execute.ts';
import { changePreferences } from '../notifications.ts';

const PURPOSE = 'unsubscribe';

/** It never expires, and can do nothing but switch mail off. */
export function unsubscribeUrl(
  { settings, signer }: Platform,
  { campaignId, memberId }: Mailing.Ids,
): string {
  const token = [campaignId, memberId, signer.sign(PURPOSE, campaignId, memberId)].join('.');
  return `${publicUrl(settings)}/api/EmailCampaign/unsubscribe?token=${token}`;
}

export function readUnsubscribeToken({ signer }: Platform, token: string): Mailing.Ids {
  const [campaignId = '', memberId = '', signature = ''] = token.split('.');
  if (!signer.isGenuine(signature, PURPOSE, campaignId, memberId)) {
    throw invalid(
      'token',
      'This address is incomplete or has been changed. Use the whole link from the mail.',
    );
  }
  return { campaignId, memberId };
}

export async function unsubscribe(command: AnyCommand, token: string): Promise<void> {
  const { services } = command;
  const ids = readUnsubscribeToken(services, token);
  if (!(await hasAccount(services.db, ids.memberId))) return;
  const asMember = actingAs(command, ids.memberId);
  await changePreferences(asMember, { emailNotifications: false });
  await execute(asMember, Mailing.stream(ids), (state) => Mailing.unsubscribe(state, ids));
}
