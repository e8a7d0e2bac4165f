import { z } from 'zod';
import { type Aggregate, type EventOf, event, id } from '../schema.ts';

export const stream = (incidentId: string): Aggregate<boolean, Event> => ({
  name: `security-${incidentId}`,
  initial: false,
  evolve: () => true,
});

const kind = z.enum([
  'newDevice',
  'impersonated',
  'passwordChanged',
  'passwordReset',
  'twoFactorEnabled',
  'twoFactorDisabled',
  'recoveryCodeUsed',
  'providerLinked',
  'providerUnlinked',
  'emailChangeRequested',
  'emailChangeUndone',
  'emailChangedByAdmin',
  'passwordResetByAdmin',
  'twoFactorResetByAdmin',
]);
export type Kind = z.output<typeof kind>;

export const events = {
  SecurityIncidentNoted: event({
    summary:
      "A member's credentials changed, or were used in a new way. The secrets themselves are in the vault.",
    facts: { memberId: id, kind },
  }),
};
export type Event = EventOf<typeof events>;

export function note(isNoted: boolean, memberId: string, kind: Kind): Event[] {
  return isNoted ? [] : [{ type: 'SecurityIncidentNoted', data: { memberId, kind } }];
}

const WORDINGS: Record<Kind, readonly [title: string, news: string]> = {
  newDevice: ['New sign-in', 'Your account was signed in to from a new device.'],
  impersonated: [
    'An admin used your account',
    'An admin of the site signed in as you, and could see what you see.',
  ],
  passwordChanged: ['Password changed', 'Your password was changed.'],
  passwordReset: ['Password reset', 'Your password was reset through a link sent to your email.'],
  twoFactorEnabled: ['Two-factor sign-in is on', 'Signing in to your account now takes a code.'],
  twoFactorDisabled: ['Two-factor sign-in is off', 'Signing in to your account no longer takes a code.'],
  recoveryCodeUsed: ['Recovery code used', 'One of your recovery codes was used.'],
  providerLinked: ['New way to sign in', 'A sign-in provider was linked to your account.'],
  providerUnlinked: ['One less way to sign in', 'A sign-in provider was unlinked from your account.'],
  emailChangeRequested: [
    'New email asked for',
    'Another email was asked for. It takes effect when that address confirms.',
  ],
  emailChangeUndone: ['Email restored', 'A change of your email was undone, and every device signed out.'],
  emailChangedByAdmin: ['Email changed', 'An admin changed the email of your account.'],
  passwordResetByAdmin: [
    'Password withdrawn',
    'An admin withdrew your password. Choose a new one through the link in your mail.',
  ],
  twoFactorResetByAdmin: [
    'Two-factor sign-in is off',
    'An admin switched two-factor sign-in off for your account. You can set it up again.',
  ],
};

export function alertFor(kind: Kind): { title: string; message: string } {
  const [title, news] = WORDINGS[kind];
  if (kind === 'impersonated' || kind.endsWith('ByAdmin')) return { title, message: news };
  return { title, message: `${news} If that was not you, reset your password now.` };
}
