import { z } from 'zod';
import {
  confirmEmailChange,
  hasFollowed,
  isAddressed,
  requireLink,
  undoEmailChange,
} from '../../commands/accounts/email-change.ts';
import { acceptInvitation } from '../../commands/accounts/invitations.ts';
import {
  hasVerifiedWith,
  type LinkPurpose,
  requireOwnerOfLink,
  verifyEmail,
} from '../../commands/accounts/mailed-links.ts';
import { hasResetWith, resetPassword } from '../../commands/accounts/passwords.ts';
import type { AnyCommand } from '../../commands/engine/command.ts';
import { invalid, Refusal } from '../../domain/refusal.ts';
import { generous } from '../../operations/admission.ts';
import { type Html, html } from '../../platform/text/html.ts';
import { storable } from '../../wire/fields.ts';
import { newPassword } from '../../wire/passwords.ts';
import { alert, page, pageReply } from '../http/pages.ts';
import { type Route, route } from '../http/route.ts';

const VERIFY = 'Verify your email';
const VERIFIED = html`<p>Your email is verified.</p>`;

const UNDO = 'Undo the change of your email';
const UNDONE = html`<p>Your email has been changed back. Choose a new password through the link that is on its way to it.</p>`;

type Purpose = LinkPurpose | 'undo-email-change' | 'invitation';

const FIELDS: Record<Purpose, Html> = {
  'undo-email-change': html`<button>Change it back, and sign every device out</button>`,
  'verify-email': html`<button>This email is mine</button>`,
  'reset-password': html`<label>New password, of at least 8 characters
<input type="password" name="newPassword" autocomplete="new-password" minlength="8" required autofocus></label>
<button>Change the password</button>`,
  invitation: html`<label>Password, of at least 8 characters
<input type="password" name="newPassword" autocomplete="new-password" minlength="8" required autofocus></label>
<button>Set the password</button>`,
};

const form = (purpose: Purpose, token: string): Html =>
  html`<form method="post" action="${purpose}"><input type="hidden" name="token" value="${token}">${FIELDS[purpose]}</form>`;

/** A double click sends a form twice, and the browser shows the second answer. */
async function unlessDone(work: Promise<void>, isDone: () => Promise<boolean>): Promise<void> {
  await work.catch(async (error: unknown) => {
    if (!(error instanceof Refusal && (await isDone()))) throw error;
  });
}

const isVerifiedBy = (command: AnyCommand, token: string): Promise<boolean> =>
  isAddressed(token) ? hasFollowed(command, 'change-email', token) : hasVerifiedWith(command, token);

const token = storable.trim().default('');
const common = { access: 'public', rateLimit: generous('mailed links') } as const;

interface PasswordPage {
  readonly title: string;
  readonly action: string;
  readonly success: Html;
  choose(command: AnyCommand, token: string, password: string): Promise<void>;
}

function passwordPage(
  purpose: 'reset-password' | 'invitation',
  { title, action, success, choose }: PasswordPage,
): Route[] {
  return [
    route(`GET /account/${purpose}`, {
      ...common,
      summary: `The page that ${action}, which a mailed link opens`,
      query: { token },
      reply: pageReply(title),
      async handle({ command, platform, query }) {
        await requireOwnerOfLink(command, purpose, query.token);
        return page(platform.settings, title, form(purpose, query.token));
      },
    }),

    route(`POST /account/${purpose}`, {
      ...common,
      summary: `The form of the page that ${action}`,
      body: z.object({ token, newPassword: z.string().default('') }),
      reply: pageReply(title),
      async handle({ command, platform: { settings }, body }) {
        const fault = newPassword.safeParse(body.newPassword).error?.issues[0];
        if (fault)
          return page(settings, title, html`${alert(fault.message)}${form(purpose, body.token)}`, 400);
        await unlessDone(choose(command, body.token, body.newPassword), () =>
          hasResetWith(command, body.token, body.newPassword, purpose),
        );
        return page(settings, title, success);
      },
    }),
  ];
}

export const pageRoutes: Route[] = [
  route('GET /account/verify-email', {
    ...common,
    summary: 'The page that verifies an email, which a mailed link opens',
    query: { token },
    reply: pageReply(VERIFY),
    async handle({ command, platform, query }) {
      if (await isVerifiedBy(command, query.token)) return page(platform.settings, VERIFY, VERIFIED);
      if (isAddressed(query.token)) await requireLink(command, 'change-email', query.token);
      else await requireOwnerOfLink(command, 'verify-email', query.token);
      return page(platform.settings, VERIFY, form('verify-email', query.token));
    },
  }),

  route('POST /account/verify-email', {
    ...common,
    summary: 'The form of the page that verifies an email',
    body: z.object({ token }),
    reply: pageReply(VERIFY),
    async handle({ command, platform, body }) {
      const verify = isAddressed(body.token) ? confirmEmailChange : verifyEmail;
      await unlessDone(verify(command, body.token), () => isVerifiedBy(command, body.token));
      return page(platform.settings, VERIFY, VERIFIED);
    },
  }),

  route('GET /account/undo-email-change', {
    ...common,
    summary: 'The page that undoes a change of email, which a mailed link opens',
    query: { token },
    reply: pageReply(UNDO),
    async handle({ command, platform, query }) {
      await requireLink(command, 'undo-email-change', query.token);
      return page(platform.settings, UNDO, form('undo-email-change', query.token));
    },
  }),

  route('POST /account/undo-email-change', {
    ...common,
    summary: 'The form of the page that undoes a change of email',
    body: z.object({ token }),
    reply: pageReply(UNDO),
    async handle({ command, platform, body }) {
      await unlessDone(undoEmailChange(command, body.token), () =>
        hasFollowed(command, 'undo-email-change', body.token),
      );
      return page(platform.settings, UNDO, UNDONE);
    },
  }),

  ...passwordPage('reset-password', {
    title: 'Choose a new password',
    action: 'resets a password',
    choose: resetPassword,
    success: html`<p>Your password has been changed, and every device signed out. You can sign in now.</p>`,
  }),

  ...passwordPage('invitation', {
    title: 'Choose your password',
    action: "sets an imported member's first password",
    choose: acceptInvitation,
    success: html`<p>Your password is set. You can sign in now, with the email that the invitation came to.</p>`,
  }),

  route('GET /account/{page}', {
    ...common,
    summary: 'What a mailed link opens if it has been cut off',
    params: { page: z.string() },
    reply: pageReply('This link is incomplete'),
    handle: () => Promise.reject(invalid('token', 'Use the whole link from the mail.')),
  }),
];
