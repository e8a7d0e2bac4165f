import { dataOf, KithError } from 'kith/client';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { AppealForm } from './appeal.tsx';
import { Button } from './button.tsx';
import { Written } from './display.tsx';
import { Field } from './fields.tsx';
import { Form, type Values } from './form.tsx';
import { kith } from './session.ts';
import { siteName } from './site.ts';
import { useStore } from './store.ts';

interface Suspension {
  readonly message: string;
  readonly appealToken: string;
}

function Suspended({ message, appealToken, onBack }: Suspension & { onBack: () => void }): VNode {
  const [hasAppealed, setAppealed] = useState(false);
  return (
    <>
      <div class="problem" role="alert">
        <Written>{message}</Written>
      </div>
      {hasAppealed ? (
        <p role="alert">Your appeal has been sent. The answer comes by mail.</p>
      ) : (
        <AppealForm against={{ appealToken }} onSent={() => setAppealed(true)} />
      )}
      <Button onPress={onBack}>Back to signing in</Button>
    </>
  );
}

/** The password, and then the second factor if it is on. Its children stand below the form. */
export function SignIn({ greeting, children }: { greeting: string; children?: ComponentChildren }): VNode {
  const [twoFactorToken, setTwoFactorToken] = useState<string>();
  const [suspension, setSuspension] = useState<Suspension>();
  const card = useRef<HTMLElement>(null);
  const site = useStore(siteName);
  useEffect(() => {
    document.title = `Sign in · ${site}`;
  }, [site]);
  useEffect(
    () => card.current?.querySelector<HTMLElement>('input, textarea')?.focus(),
    [twoFactorToken, suspension],
  );

  function noteSuspension(error: unknown): void {
    if (!(error instanceof KithError && error.appealToken)) throw error;
    setTwoFactorToken(undefined);
    setSuspension({ message: error.message, appealToken: error.appealToken });
  }

  async function logIn({ text }: Values): Promise<void> {
    const body = { email: text('email'), password: text('password') };
    const answer = await dataOf(kith.POST('/api/Authentication/login', { body })).catch(noteSuspension);
    if (answer && 'twoFactorToken' in answer) setTwoFactorToken(answer.twoFactorToken);
  }

  return (
    <main class="alone">
      <section class="card" ref={card}>
        <h1>
          {greeting} {site}
        </h1>
        {suspension ? (
          <Suspended {...suspension} onBack={() => setSuspension(undefined)} />
        ) : twoFactorToken ? (
          <Form
            key="code"
            submit="Verify"
            actions={<Button onPress={() => setTwoFactorToken(undefined)}>Start again</Button>}
            onSubmit={({ text }) =>
              dataOf(
                kith.POST('/api/Authentication/verify-2fa', { body: { twoFactorToken, code: text('code') } }),
              ).catch(noteSuspension)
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
        {!suspension && children}
      </section>
    </main>
  );
}
