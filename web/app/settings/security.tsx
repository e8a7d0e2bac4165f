import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Badge } from '../../shared/display.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { useLoad } from '../../shared/load.ts';
import { Loaded } from '../../shared/loaded.tsx';
import { notify } from '../../shared/notices.tsx';
import { kith } from '../../shared/session.ts';
import { useMe } from '../../shared/signed-in.tsx';
import { CurrentPassword, NewPassword } from '../accounts/passwords.tsx';
import { Ago } from '../parts/words.tsx';
import { TwoFactor } from './two-factor.tsx';

/** Each claims to be those after it too. */
const BROWSERS = { Edg: 'Edge', Firefox: 'Firefox', Chrome: 'Chrome', Safari: 'Safari' };
const SYSTEMS = ['iPhone', 'iPad', 'Android', 'Mac', 'Windows', 'Linux'];

function describeDevice(userAgent: string): string {
  const browser = Object.entries(BROWSERS).find(([mark]) => userAgent.includes(mark))?.[1];
  const system = SYSTEMS.find((name) => userAgent.includes(name));
  return browser && system ? `${browser} on ${system}` : userAgent;
}

export function SecuritySettings(): VNode {
  const { twoFactorEnabled } = useMe();
  const sessions = useLoad(() => dataOf(kith.GET('/api/Authentication/sessions')), [twoFactorEnabled]);

  async function changePassword({ text }: Values, api: Writes): Promise<void> {
    const body = { currentPassword: text('currentPassword'), newPassword: text('newPassword') };
    await dataOf(api.POST('/api/Authentication/change-password', { body }));
    notify('Changed. Your other sessions have ended.');
    await sessions.reload();
  }

  function row({
    id,
    userAgent,
    ipAddress,
    refreshedAt,
    isCurrent,
    isImpersonation,
  }: Schemas['SessionItem']): VNode {
    const end = (api: Writes): Promise<unknown> =>
      dataOf(api.DELETE('/api/Authentication/sessions/{id}', { params: { path: { id } } })).finally(
        sessions.reload,
      );
    return (
      <div key={id} class="item">
        <div class="grow">
          <p>
            {isImpersonation ? 'An admin, acting as you' : describeDevice(userAgent ?? 'An unknown device')}
          </p>
          <p class="muted">
            {ipAddress} · <Ago at={refreshedAt} />
          </p>
        </div>
        {isCurrent ? <Badge tone="good">This one</Badge> : <Button onPress={end}>End</Button>}
      </div>
    );
  }

  return (
    <>
      <TwoFactor />
      <Form class="card" submit="Change password" resets onSubmit={changePassword}>
        <h2>Password</h2>
        <CurrentPassword name="currentPassword" />
        <NewPassword label="New password" name="newPassword" />
      </Form>
      <section class="card">
        <h2>Where you are signed in</h2>
        <Loaded from={sessions}>{(items) => items.map(row)}</Loaded>
      </section>
    </>
  );
}
