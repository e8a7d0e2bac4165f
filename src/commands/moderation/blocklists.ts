import proxyAddress from 'proxy-addr';
import { type DomainEvent, writingIn } from '../../domain/events.ts';
import { isUnder, linksIn } from '../../domain/moderation/links.ts';
import { forbidden, invalid } from '../../domain/refusal.ts';
import { canonicalEmail } from '../../domain/spelling.ts';
import { memoize } from '../../platform/memoize.ts';
import type { Settings } from '../../platform/settings.ts';

const blockedRanges = memoize(({ BLOCKED_ADDRESS_RANGES }: Settings) =>
  proxyAddress.compile(BLOCKED_ADDRESS_RANGES),
);

function refuseEmail({ BLOCKED_EMAIL_DOMAINS }: Settings, field: string, email = ''): void {
  if (isUnder(canonicalEmail(email).replace(/^.*@/s, ''), BLOCKED_EMAIL_DOMAINS))
    throw invalid(field, 'This site does not take addresses at that domain.');
}

function refuseLinks({ BLOCKED_LINK_DOMAINS }: Settings, event: DomainEvent): void {
  if (BLOCKED_LINK_DOMAINS.length === 0) return;
  for (const [field, text] of Object.entries(writingIn(event)?.texts ?? {})) {
    const link = linksIn([text ?? []].flat().join('\n')).find(({ host }) =>
      isUnder(host, BLOCKED_LINK_DOMAINS),
    );
    if (link) throw invalid(field, `This site does not allow links to ${link.host}.`);
  }
}

export function refuseBlocked(settings: Settings, event: DomainEvent): void {
  const { type, data } = event;
  if (type === 'MemberRegistered') refuseEmail(settings, 'email', data.email);
  if (type === 'EmailChangeRequested') refuseEmail(settings, 'newEmail', data.newEmail);
  if (type === 'NewcomerArrived' && data.address && blockedRanges(settings)(data.address, 0))
    throw forbidden('This site does not take sign-ups from your network.');
  refuseLinks(settings, event);
}
