import { z } from 'zod';
import {
  confirmEmailChange,
  isAddressed,
  requestEmailChange,
  undoEmailChange,
} from '../../commands/accounts/email-change.ts';
import {
  requestPasswordReset,
  requestVerification,
  verifyEmail,
} from '../../commands/accounts/mailed-links.ts';
import { changePassword, resetPassword } from '../../commands/accounts/passwords.ts';
import { requireNotImpersonated } from '../../commands/accounts/proof.ts';
import { generous, setApart } from '../../operations/admission.ts';
import { email } from '../../wire/fields.ts';
import { newPassword } from '../../wire/passwords.ts';
import { done } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { proof, token } from './fields.ts';
import { likeLogin } from './sessions.ts';

export const recoveryRoutes: Route[] = [
  route('POST /api/Authentication/send-verification-email', {
    summary: "Mail a link that verifies the caller's email",
    access: 'User',
    reply: done('A link is on its way.'),
    handle({ command, caller }) {
      requireNotImpersonated(caller);
      return requestVerification(command);
    },
  }),

  route('POST /api/Authentication/verify-email', {
    summary: 'Verify an email, or confirm a new one, with the token from its link',
    access: 'public',
    rateLimit: generous('mailed links'),
    body: z.object({ token }),
    reply: done('Your email is verified.'),
    handle: ({ command, body }) =>
      (isAddressed(body.token) ? confirmEmailChange : verifyEmail)(command, body.token),
  }),

  route('POST /api/Authentication/change-email', {
    summary: 'Ask for another email',
    description:
      'It takes effect when the token that is mailed to it reaches `verify-email`. The old address is then told, with a link that undoes it.',
    access: 'User',
    rateLimit: setApart('credentials'),
    body: z.object({ newEmail: email, ...proof }),
    reply: done('A link is on its way to the new address.'),
    handle: ({ command, caller, body }) => requestEmailChange(command, caller, body, body.newEmail),
  }),

  route('POST /api/Authentication/undo-email-change', {
    summary: 'Go back to the old email with the token from its link',
    description: 'Ends every session, and mails a link that resets the password.',
    access: 'public',
    rateLimit: generous('mailed links'),
    body: z.object({ token }),
    reply: done('Your email has been changed back.'),
    handle: ({ command, body }) => undoEmailChange(command, body.token),
  }),

  route('POST /api/Authentication/forgot-password', {
    summary: 'Mail a link that resets a password',
    description: 'The answer is the same whether or not the address is known.',
    access: 'public',
    rateLimit: likeLogin('forgot-password'),
    body: z.object({ email }),
    reply: done('If that address belongs to an account, a link is on its way.'),
    handle: ({ command, body }) => requestPasswordReset(command, body.email),
  }),

  route('POST /api/Authentication/reset-password', {
    summary: 'Set a new password with the token from a link',
    description: 'Ends every session and unlinks every sign-in provider. Two-factor sign-in stays on.',
    access: 'public',
    rateLimit: generous('mailed links'),
    body: z.object({ token, newPassword }),
    reply: done('Your password has been changed. Sign in with it.'),
    handle: ({ command, body }) => resetPassword(command, body.token, body.newPassword),
  }),

  route('POST /api/Authentication/change-password', {
    summary: 'Change the password',
    description: 'Ends every other session.',
    access: 'User',
    rateLimit: setApart('credentials'),
    body: z.object({
      currentPassword: proof.password,
      idToken: proof.idToken,
      nonce: proof.nonce,
      newPassword,
    }),
    reply: done('Your password has been changed.'),
    handle: ({ command, caller, body }) =>
      changePassword(
        command,
        caller,
        { password: body.currentPassword, idToken: body.idToken, nonce: body.nonce },
        body.newPassword,
      ),
  }),
];
