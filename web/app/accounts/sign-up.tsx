import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import { Field, Form, type Values } from '../../shared/form.tsx';
import { Screen } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';
import { OWN_TIME_ZONE } from '../parts/words.tsx';
import { NewPassword } from './passwords.tsx';

export function SignUp(): VNode {
  function register({ text }: Values): Promise<unknown> {
    const body = {
      fullName: text('fullName'),
      username: text('username'),
      email: text('email'),
      password: text('password'),
      timeZone: OWN_TIME_ZONE,
    };
    return dataOf(kith.POST('/api/Authentication/register', { body }));
  }

  return (
    <main class="alone">
      <section class="card">
        <Screen title="Join Kith">
          <Form submit="Sign up" onSubmit={register}>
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
          </Form>
          <p class="muted">
            Already a member? <a href="/sign-in">Sign in</a>
          </p>
        </Screen>
      </section>
    </main>
  );
}
