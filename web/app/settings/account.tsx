import { bodyOf, dataOf } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Badge } from '../../shared/display.tsx';
import { Field } from '../../shared/fields.tsx';
import { saveFile } from '../../shared/files.ts';
import { Form, type Values } from '../../shared/form.tsx';
import { notify } from '../../shared/notices.tsx';
import { navigate } from '../../shared/router.tsx';
import { forgetUnsent, kith } from '../../shared/session.ts';
import { useMe } from '../../shared/signed-in.tsx';
import { CurrentPassword } from '../accounts/passwords.tsx';
import { openDialog } from '../parts/dialog.tsx';

async function verifyEmail(api: Writes): Promise<void> {
  await dataOf(api.POST('/api/Authentication/send-verification-email'));
  notify('A link is on its way.');
}

async function changeEmail({ text }: Values, api: Writes): Promise<void> {
  const body = { newEmail: text('newEmail'), password: text('password') };
  await dataOf(api.POST('/api/Authentication/change-email', { body }));
  notify('It changes once you open the link that we have sent to the new address.');
}

async function download(): Promise<void> {
  saveFile(await bodyOf(kith.GET('/api/Authentication/export', { parseAs: 'blob' })), 'kith-export.zip');
}

async function close({ text }: Values, api: Writes): Promise<void> {
  await dataOf(api.POST('/api/Authentication/close-account', { body: { password: text('password') } }));
  forgetUnsent();
  navigate('/');
  notify('Your account is closed.');
}

const closing = (
  <Form submit="Erase everything" isGrave onSubmit={close}>
    <p>Your profile, posts, messages and files are erased. This cannot be undone.</p>
    <CurrentPassword />
  </Form>
);

export function AccountSettings(): VNode {
  const { email, emailVerified } = useMe();
  return (
    <>
      <Form class="card" submit="Change email" resets onSubmit={changeEmail}>
        <h2>Email</h2>
        <p class="row">
          <span class="grow">{email}</span>
          {emailVerified ? (
            <Badge tone="good">Verified</Badge>
          ) : (
            <Button onPress={verifyEmail}>Verify</Button>
          )}
        </p>
        <Field label="New email" name="newEmail" inputMode="email" autocomplete="email" required />
        <CurrentPassword />
      </Form>
      <section class="card">
        <h2>Your data</h2>
        <p>Take a copy of all that you have made here, or leave for good.</p>
        <p class="row">
          <Button onPress={download}>Download a copy</Button>
          <Button class="danger" onPress={() => openDialog('Close your account', closing)}>
            Close account
          </Button>
        </p>
      </section>
    </>
  );
}
