import * as Mailing from '../../domain/campaigns/mailing.ts';
import { invalid } from '../../domain/refusal.ts';
import { isSameSignature } from '../../platform/crypto/signer.ts';
import { publicUrl } from '../../platform/settings.ts';
import { hasAccount } from '../../projections/accounts/queries.ts';
import type { Services } from '../../services.ts';
import { signForGood } from '../../vault/site-key.ts';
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
export async function unsubscribeUrl(
  { settings, vault }: Services,
  { campaignId, memberId }: Subscriber,
): Promise<string> {
  const source = campaignId ?? NOTIFICATION;
  const token = [source, memberId, await signForGood(vault, PURPOSE, source, memberId)].join('.');
  return `${publicUrl(settings)}/api/EmailCampaign/unsubscribe?token=${token}`;
}

export async function readUnsubscribeToken(
  { services: { signer, vault } }: AnyCommand,
  token: string,
): Promise<Subscriber> {
  const [source = '', memberId = '', signature = ''] = token.split('.');
  const isGenuine =
    isSameSignature(signature, await signForGood(vault, PURPOSE, source, memberId)) ||
    // The links in mail from the first release are signed with the master key.
    signer.isGenuine(signature, PURPOSE, source, memberId);
  if (!isGenuine) {
    throw invalid(
      'token',
      'This address is incomplete or is no longer good. Use the whole link from the mail, or switch mail off in your notification settings.',
    );
  }
  return source === NOTIFICATION ? { memberId } : { memberId, campaignId: source };
}

export async function unsubscribe(command: AnyCommand, token: string): Promise<void> {
  const { services } = command;
  const { memberId, campaignId } = await readUnsubscribeToken(command, token);
  if (!(await hasAccount(services.db, memberId))) return;
  const asMember = actingAs(command, memberId);
  await changePreferences(asMember, { emailNotifications: false });
  if (!campaignId) return;
  const ids = { campaignId, memberId };
  await execute(asMember, Mailing.stream(ids), (state) => Mailing.unsubscribe(state, ids));
}
