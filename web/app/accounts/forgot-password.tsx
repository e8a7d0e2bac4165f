import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Field } from '../../shared/fields.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { Screen } from '../../shared/router.tsx';
import { kith } from '../../shared/session.ts';

/** The mailed link opens a page that the service serves itself. */
export function ForgotPassword(): VNode {
  const [isSent, setSent] = useState(false);

  async function ask({ text }: Values): Promise<void> {
    await dataOf(kith.POST('/api/Authentication/forgot-password', { body: { email: text('email') } }));
    setSent(true);
  }

  return (
    <main class="alone">
      <section class="card">
        <Screen title={isSent ? 'Check your mail' : 'Reset your password'}>
          {isSent ? (
            <p>If a member has that address, a link is on its way. It works for an hour.</p>
          ) : (
            <Form submit="Send a link" onSubmit={ask}>
              <Field label="Email" name="email" inputMode="email" autocomplete="email" required />
            </Form>
          )}
          <a href="/sign-in">Back to signing in</a>
        </Screen>
      </section>
    </main>
  );
}
