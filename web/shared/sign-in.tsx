import { dataOf } from 'kith/client';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Button } from './button.tsx';
import { Field, Form, type Values } from './form.tsx';
import { kith } from './session.ts';

/** The password, and then the second factor if it is on. Its children stand below the form. */
export function SignIn({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  const [twoFactorToken, setTwoFactorToken] = useState<string>();
  const card = useRef<HTMLElement>(null);
  useEffect(() => card.current?.querySelector('input')?.focus(), [twoFactorToken]);

  async function logIn({ text }: Values): Promise<void> {
    const body = { email: text('email'), password: text('password') };
    const answer = await dataOf(kith.POST('/api/Authentication/login', { body }));
    if ('twoFactorToken' in answer) setTwoFactorToken(answer.twoFactorToken);
  }

  return (
    <main class="alone">
      <section class="card" ref={card}>
        <h1>{title}</h1>
        {twoFactorToken ? (
          <Form
            key="code"
            submit="Verify"
            actions={<Button onPress={() => setTwoFactorToken(undefined)}>Start again</Button>}
            onSubmit={({ text }) =>
              dataOf(
                kith.POST('/api/Authentication/verify-2fa', { body: { twoFactorToken, code: text('code') } }),
              )
            }
          >
            <Field
              label="Code"
              name="code"
              hint="From your authenticator app, or a recovery code."
              autocomplete="one-time-code"
              required
            />
          </Form>
        ) : (
          <Form key="password" submit="Sign in" onSubmit={logIn}>
            <Field label="Email" name="email" inputMode="email" autocomplete="username" required />
            <Field
              label="Password"
              name="password"
              type="password"
              autocomplete="current-password"
              required
            />
          </Form>
        )}
        {children}
      </section>
    </main>
  );
}
