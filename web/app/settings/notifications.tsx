import { dataOf } from 'kith/client';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import { Checkbox, Field } from '../../shared/fields.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { useLoad } from '../../shared/load.ts';
import { Loaded } from '../../shared/loaded.tsx';
import { notify } from '../../shared/notices.tsx';
import { kith } from '../../shared/session.ts';
import { useMe } from '../../shared/signed-in.tsx';
import { canPush, isPushOn, turnPushOff, turnPushOn } from './push.ts';

const SWITCHES = [
  ['friendRequestNotifications', 'Friend requests'],
  ['postReactionNotifications', 'Reactions'],
  ['commentNotifications', 'Comments'],
  ['messageNotifications', 'Messages'],
  ['emailNotifications', 'Send the important ones by mail'],
  ['pushNotifications', 'Push to my devices'],
  ['quietHoursEnabled', 'Keep quiet hours'],
] as const;

function ThisBrowser(): VNode {
  const { id } = useMe();
  const [isOn, setOn] = useState(isPushOn(id));
  const toggle = (): Promise<void> => (isOn ? turnPushOff : turnPushOn)(id).then(() => setOn(!isOn));
  return (
    <section class="card">
      <h2>This browser</h2>
      {canPush ? (
        <p class="row">
          <span class="grow">
            {isOn ? 'Notifications are pushed here.' : 'Get notifications while Kith is closed.'}
          </span>
          <Button onPress={toggle}>{isOn ? 'Turn off' : 'Turn on'}</Button>
        </p>
      ) : (
        <p class="muted">It offers no push for this site.</p>
      )}
    </section>
  );
}

async function save({ text, isChecked }: Values, api: Writes): Promise<void> {
  const body = {
    ...Object.fromEntries(SWITCHES.map(([name]) => [name, isChecked(name)])),
    quietHoursStart: text('quietHoursStart'),
    quietHoursEnd: text('quietHoursEnd'),
    timeZone: text('timeZone'),
  };
  await dataOf(api.PUT('/api/Notification/settings', { body }));
  notify('Saved.');
}

export function NotificationSettings(): VNode {
  return (
    <>
      <ThisBrowser />
      <Loaded from={useLoad(() => dataOf(kith.GET('/api/Notification/settings')), [])}>
        {(settings) => (
          <Form class="card" submit="Save" onSubmit={save}>
            <h2>What you hear of</h2>
            {SWITCHES.map(([name, label]) => (
              <Checkbox key={name} {...{ name, label }} defaultChecked={settings[name]} />
            ))}
            <div class="columns">
              <Field
                label="Quiet from"
                name="quietHoursStart"
                type="time"
                defaultValue={settings.quietHoursStart}
              />
              <Field
                label="Quiet until"
                name="quietHoursEnd"
                type="time"
                defaultValue={settings.quietHoursEnd}
              />
              <Field label="Time zone" name="timeZone" defaultValue={settings.timeZone} />
            </div>
          </Form>
        )}
      </Loaded>
    </>
  );
}
