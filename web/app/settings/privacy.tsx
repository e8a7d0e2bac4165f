import { dataOf, type Schemas } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../../shared/action.ts';
import { Checkbox, Select } from '../../shared/fields.tsx';
import { Form, type Values } from '../../shared/form.tsx';
import { useLoad } from '../../shared/load.ts';
import { Loaded } from '../../shared/loaded.tsx';
import { notify } from '../../shared/notices.tsx';
import { kith } from '../../shared/session.ts';
import { VISIBILITIES } from '../posts/post-body.tsx';

type Privacy = Schemas['Privacy'];

const REACH = { Everyone: 'Everyone', Friends: 'Friends', Nobody: 'Nobody' };
const SIGHT = { Everyone: 'Everyone', Friends: 'Friends', OnlyMe: 'Only me' };
const ASKERS = { Everyone: 'Everyone', FriendsOfFriends: 'Friends of friends', Nobody: 'Nobody' };

const CHOICES: readonly [name: keyof Privacy, label: string, options: Record<string, string>][] = [
  ['defaultPostVisibility', 'Who sees your new posts', VISIBILITIES],
  ['whoCanSendRequests', 'Who can ask to be friends', ASKERS],
  ['whoCanMessage', 'Who can message you', REACH],
  ['whoCanAddToChats', 'Who can add you to chats', REACH],
  ['whoCanCall', 'Who can call you', REACH],
  ['whoCanTag', 'Who can tag you', REACH],
  ['whoCanSeeFriends', 'Who sees your friends', SIGHT],
  ['whoCanSeeAbout', 'Who sees your details', SIGHT],
];

const SWITCHES: readonly [name: keyof Privacy, label: string][] = [
  ['isDiscoverable', 'Appear in search and suggestions'],
  ['showOnlineStatus', 'Show when you are online'],
  ['sendReadReceipts', 'Show when you have read a message'],
  ['showEmailToFriends', 'Show your email to friends'],
];

async function save({ text, isChecked }: Values, api: Writes): Promise<void> {
  const body = Object.fromEntries([
    ...CHOICES.map(([name]) => [name, text(name)]),
    ...SWITCHES.map(([name]) => [name, isChecked(name)]),
  ]);
  await dataOf(api.PUT('/api/Privacy', { body }));
  notify('Saved.');
}

export function PrivacySettings(): VNode {
  return (
    <Loaded from={useLoad(() => dataOf(kith.GET('/api/Privacy')), [])}>
      {(privacy) => (
        <Form class="card" submit="Save" onSubmit={save}>
          <div class="columns">
            {CHOICES.map(([name, label, options]) => (
              <Select key={name} {...{ name, label, options }} defaultValue={String(privacy[name])} />
            ))}
          </div>
          {SWITCHES.map(([name, label]) => (
            <Checkbox key={name} {...{ name, label }} defaultChecked={privacy[name] === true} />
          ))}
        </Form>
      )}
    </Loaded>
  );
}
