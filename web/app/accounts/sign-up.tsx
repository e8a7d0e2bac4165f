import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Field } from '../../shared/fields.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { useLoad } from '../../shared/load.ts';
import { Loaded } from '../../shared/loaded.tsx';
import { notify } from '../../shared/notices.tsx';
import { Screen, useAddress } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { siteName } from '../../shared/site.ts';
import { useStore } from '../../shared/store.ts';
import { OWN_TIME_ZONE } from '../parts/words.tsx';
import { NewPassword } from './passwords.tsx';

interface Terms {
  readonly mode: 'open' | 'approval' | 'invite';
  readonly minimumAge: number;
}

function SignUpForm({ mode, minimumAge }: Terms): VNode {
  const { query } = useAddress();
  const [awaitsApproval, setAwaitsApproval] = useState(false);

  async function register({ text }: Values): Promise<void> {
    const body = {
      fullName: text('fullName'),
      username: text('username'),
      email: text('email'),
      password: text('password'),
      inviteCode: text('inviteCode') || undefined,
      timeZone: OWN_TIME_ZONE,
    };
    const answer = await dataOf(kith.POST('/api/Authentication/register', { body }));
    if ('awaitsApproval' in answer) setAwaitsApproval(true);
    else notify('Welcome. We have mailed you a link to verify your email.');
  }

  if (awaitsApproval) return <p role="alert">Thank you. We will mail you once the staff have approved it.</p>;
  return (
    <Form submit="Sign up" onSubmit={register}>
      {mode === 'approval' && <p class="note">The staff approve each new member. You will hear by mail.</p>}
      {mode === 'invite' && (
        <Field label="Invitation code" name="inviteCode" defaultValue={query.code} required />
      )}
      <Field label="Name" name="fullName" autocomplete="name" required />
      <Field
        label="Username"
        name="username"
        hint="3 to 20 letters, digits or _"
        autocapitalize="off"
        required
      />
      <Field label="Email" name="email" inputMode="email" autocomplete="email" required />
      <NewPassword label="Password" name="password" />
      {minimumAge > 0 && <p class="muted">You must be at least {minimumAge} to join.</p>}
    </Form>
  );
}

export function SignUp(): VNode {
  return (
    <main class="alone">
      <section class="card">
        <Screen title={`Join ${useStore(siteName)}`}>
          <Loaded from={useLoad(() => dataOf(kith.GET('/api/mobile/bootstrap')), [])}>
            {({ registration: { isOpen, ...terms } }) =>
              isOpen ? <SignUpForm {...terms} /> : <p>This site is not taking new members.</p>
            }
          </Loaded>
          <p class="muted">
            Already a member? <a href="/sign-in">Sign in</a>
          </p>
        </Screen>
      </section>
    </main>
  );
}
