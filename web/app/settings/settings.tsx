import type { VNode } from 'preact';
import { Button } from '../../shared/button.tsx';
import { chosen, Screen, Tabs } from '../../shared/router.tsx';
import { signOut } from '../../shared/session.ts';
import type { ScreenProps } from '../screens.ts';
import { AccountSettings } from './account.tsx';
import { MutedAndBlocked } from './muted.tsx';
import { NotificationSettings } from './notifications.tsx';
import { PrivacySettings } from './privacy.tsx';
import { ProfileSettings } from './profile.tsx';
import { SecuritySettings } from './security.tsx';
import { Standing } from './standing.tsx';

const SECTIONS = {
  profile: 'Profile',
  privacy: 'Privacy',
  muted: 'Blocking',
  notifications: 'Notifications',
  security: 'Security',
  standing: 'Standing',
  account: 'Account',
};

const VIEWS = {
  profile: ProfileSettings,
  privacy: PrivacySettings,
  muted: MutedAndBlocked,
  notifications: NotificationSettings,
  security: SecuritySettings,
  standing: Standing,
  account: AccountSettings,
};

export function Settings({ params }: ScreenProps): VNode {
  const section = chosen(SECTIONS, params.section);
  const View = VIEWS[section];
  return (
    <Screen title="Settings" actions={<Button onPress={signOut}>Sign out</Button>}>
      <Tabs under="/settings" options={SECTIONS} current={section} />
      <View />
    </Screen>
  );
}
