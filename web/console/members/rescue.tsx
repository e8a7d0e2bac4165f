import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Copyable } from '../../shared/copyable.tsx';
import { Field } from '../../shared/fields.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { useLoad } from '../../shared/load.ts';
import { Loaded } from '../../shared/loaded.tsx';
import { notify } from '../../shared/notices.tsx';
import { navigate } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { Facts } from '../parts.tsx';

type Account = Schemas['ManagedUser'];

export function Rescue({ member, reload }: { member: Account; reload(): Promise<void> }): VNode {
  const params = { path: { userId: member.id } };
  const [resetUrl, setResetUrl] = useState<string>();
  const waysIn = useLoad(
    (signal) => dataOf(kith.GET('/api/admin/users/{userId}/sign-in', { params, signal })),
    [member.id],
  );

  async function resetPassword(api: Writes): Promise<void> {
    setResetUrl((await dataOf(api.POST('/api/admin/users/{userId}/reset-password', { params }))).resetUrl);
    await waysIn.reload();
  }

  async function resetSecondFactor(api: Writes): Promise<void> {
    await dataOf(api.POST('/api/admin/users/{userId}/reset-2fa', { params }));
    await waysIn.reload();
  }

  async function setEmail({ text }: Values, api: Writes): Promise<void> {
    await dataOf(api.POST('/api/admin/users/{userId}/set-email', { params, body: { email: text('email') } }));
    await reload();
    notify('The email is changed.');
  }

  return (
    <section class="card">
      <h2>Rescue</h2>
      <p class="muted">For an account that is locked or stolen. Each of these ends its sessions.</p>
      <Loaded from={waysIn}>
        {({ hasPassword, twoFactorEnabled, linkedProviders }) => (
          <>
            <Facts
              of={{
                Password: hasPassword ? 'Set' : 'None',
                'Second factor': twoFactorEnabled ? 'On' : 'Off',
                Providers: linkedProviders.join(', '),
                'Their link for a new password, good for an hour': resetUrl && <Copyable text={resetUrl} />,
              }}
            />
            <div class="row">
              <Button
                confirm={`End the password and linked providers of @${member.username}?`}
                onPress={resetPassword}
              >
                Reset the password
              </Button>
              {twoFactorEnabled && (
                <Button
                  confirm={`Switch off the second factor of @${member.username}?`}
                  onPress={resetSecondFactor}
                >
                  Switch the second factor off
                </Button>
              )}
            </div>
          </>
        )}
      </Loaded>
      <Form
        class="inline"
        submit="Change the email"
        confirm={`Give @${member.username} this email?`}
        resets
        onSubmit={setEmail}
      >
        <Field label="New email" name="email" inputMode="email" autocomplete="off" required />
      </Form>
    </section>
  );
}

export function Erasure({ member: { id: userId, username } }: { member: Account }): VNode {
  async function erase(api: Writes): Promise<void> {
    await dataOf(api.DELETE('/api/admin/users/{userId}', { params: { path: { userId } } }));
    notify(`@${username} is being erased.`);
    navigate('/admin/members', { replace: true });
  }

  return (
    <div class="row">
      <Button
        class="danger"
        confirm={`Erase @${username} and all that they made? It cannot be undone.`}
        onPress={erase}
      >
        Erase the account
      </Button>
    </div>
  );
}
