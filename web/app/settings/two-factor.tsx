import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import { encode } from 'uqr';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Field } from '../../shared/fields.tsx';
import { saveFile } from '../../shared/files.ts';
import { Form, type Values } from '../../shared/form.tsx';
import { useMe } from '../../shared/signed-in.tsx';
import { CurrentPassword } from '../accounts/passwords.tsx';
import { closeDialog, openDialog } from '../parts/dialog.tsx';

function QrCode({ text }: { text: string }): VNode {
  const { data, size } = encode(text, { border: 3 });
  const squares = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : '')));
  return (
    <svg
      class="qr"
      viewBox={`0 0 ${size} ${size}`}
      role="img"
      aria-label="QR code for your authenticator app"
    >
      <path d={squares.join('')} />
    </svg>
  );
}

function RecoveryCodes({ codes }: { codes: string }): VNode {
  return (
    <>
      <p>Each signs you in once if you lose your phone. Keep them safe: they are not shown again.</p>
      <pre>{codes}</pre>
      <Button onPress={() => saveFile(new Blob([codes]), 'kith-recovery-codes.txt')}>Download</Button>
    </>
  );
}

const codeField = <Field label="Code" name="code" autocomplete="one-time-code" required />;

export function TwoFactor(): VNode {
  const me = useMe();

  async function enable({ text }: Values, api: Writes): Promise<void> {
    const { recoveryCodes } = await dataOf(
      api.POST('/api/Authentication/enable-2fa', { body: { code: text('code') } }),
    );
    openDialog('Your recovery codes', <RecoveryCodes codes={recoveryCodes.join('\n')} />);
    await me.reload();
  }

  async function disable({ text }: Values, api: Writes): Promise<void> {
    const body = { password: text('password'), code: text('code') };
    await dataOf(api.POST('/api/Authentication/disable-2fa', { body }));
    closeDialog();
    await me.reload();
  }

  async function setUp(api: Writes): Promise<void> {
    const { secret, otpauthUrl } = await dataOf(api.POST('/api/Authentication/setup-2fa'));
    openDialog(
      'Two-factor sign-in',
      <Form submit="Confirm" onSubmit={enable}>
        <QrCode text={otpauthUrl} />
        <p>
          Scan this with an authenticator app, or give it the key <code>{secret}</code>. Then type its code.
        </p>
        {codeField}
      </Form>,
    );
  }

  const askToDisable = (): void =>
    openDialog(
      'Turn off two-factor sign-in',
      <Form submit="Confirm" onSubmit={disable}>
        <CurrentPassword />
        {codeField}
      </Form>,
    );

  return (
    <section class="card">
      <h2>Two-factor sign-in</h2>
      <p class="row">
        <span class="grow">
          {me.twoFactorEnabled ? 'Signing in needs a code as well.' : 'Ask for a code from your phone too.'}
        </span>
        <Button onPress={me.twoFactorEnabled ? askToDisable : setUp}>
          {me.twoFactorEnabled ? 'Turn off' : 'Set up'}
        </Button>
      </p>
    </section>
  );
}
