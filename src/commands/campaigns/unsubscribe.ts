import * as Mailing from '../../domain/campaigns/mailing.ts';
import { invalid } from '../../domain/refusal.ts';
import { publicUrl } from '../../platform/settings.ts';
import { hasAccount } from '../../projections/accounts/queries.ts';
import type { Platform } from '../../services.ts';
import { type AnyCommand, actingAs } from '../engine/command.ts';
import { execute } from '../engine/execute.ts';
import { changePreferences } from '../notifications.ts';

const PURPOSE = 'unsubscribe';
/** Stands in the token of a mail that belongs to no campaign. */
const NOTIFICATION = 'notification';

interface Subscriber {
  readonly memberId: string;
  readonly campaignId?: string;
}

/** It never expires, and can do nothing but switch mail off. */
export function unsubscribeUrl({ settings, signer }: Platform, { campaignId, memberId }: Subscriber): string {
  const source = campaignId ?? NOTIFICATION;
  const token = [source, memberId, signer.sign(PURPOSE, source, memberId)].join('.');
  return `${publicUrl(settings)}/api/EmailCampaign/unsubscribe?token=${token}`;
}

export function readUnsubscribeToken({ signer }: Platform, token: string): Subscriber {
  const [source = '', memberId = '', signature = ''] = token.split('.');
  if (!signer.wasEverGenuine(signature, PURPOSE, source, memberId)) {
    throw invalid(
      'token',
      'This address is incomplete or has been changed. Use the whole link from the mail.',
    );
  }
  return source === NOTIFICATION ? { memberId } : { memberId, campaignId: source };
}

export async function unsubscribe(command: AnyCommand, token: string): Promise<void> {
  const { services } = command;
  const { memberId, campaignId } = readUnsubscribeToken(services, token);
  if (!(await hasAccount(services.db, memberId))) return;
  const asMember = actingAs(command, memberId);
  await changePreferences(asMember, { emailNotifications: false });
  if (!campaignId) return;
  const ids = { campaignId, memberId };
  await execute(asMember, Mailing.stream(ids), (state) => Mailing.unsubscribe(state, ids));
}
