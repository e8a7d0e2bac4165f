import {
  Bell,
  Bookmark,
  BookOpen,
  CalendarDays,
  House,
  type IconNode,
  LifeBuoy,
  Menu,
  MessageCircle,
  Search,
  Settings,
  Shapes,
  Shield,
  Users,
} from 'lucide';
import type { VNode } from 'preact';
import { Button } from '../shared/button.tsx';
import { useAddress } from '../shared/router.tsx';
import { useMe } from '../shared/signed-in.tsx';
import { siteName } from '../shared/site.ts';
import { useStore } from '../shared/store.ts';
import { badges, Count } from './badges.tsx';
import { openDialog } from './parts/dialog.tsx';
import { Icon } from './parts/icon.tsx';
import { Avatar } from './parts/person.tsx';

export function Brand(): VNode {
  return (
    <a class="brand" href="/">
      <img src="/app/icon.svg" alt="" /> <bdi class="one-line">{useStore(siteName)}</bdi>
    </a>
  );
}

interface LinkProps {
  readonly to: string;
  readonly label: string;
  readonly icon: IconNode;
  readonly count?: number;
}

function Link({ to, label, icon, count }: LinkProps): VNode {
  const section = (path: string): string | undefined => path.split('/')[1];
  return (
    <a href={to} aria-current={section(useAddress().path) === section(to) ? 'page' : undefined}>
      <Icon of={icon} />
      <span class="label">{label}</span>
      <Count of={count} />
    </a>
  );
}

/** On a phone, these are behind "More". */
function OtherLinks(): VNode {
  const me = useMe();
  return (
    <div class="links">
      <Link to="/groups" label="Groups" icon={Shapes} />
      <Link to="/events" label="Events" icon={CalendarDays} />
      <Link to="/blogs" label="Blogs" icon={BookOpen} />
      <Link to="/saved" label="Saved" icon={Bookmark} />
      <Link to="/settings" label="Settings" icon={Settings} />
      <Link to="/tickets" label="Help" icon={LifeBuoy} />
      {me.roles.some((role) => role !== 'User') && <Link to="/admin" label="Console" icon={Shield} />}
      <a href={`/profile/${me.id}`}>
        <Avatar of={me} size="small" />
        <bdi class="one-line">{me.fullName}</bdi>
      </a>
    </div>
  );
}

export function Navigation(): VNode {
  const counts = useStore(badges);
  return (
    <nav class="navigation" aria-label="Main">
      <Brand />
      <div class="links main">
        <Link to="/" label="Home" icon={House} />
        <Link to="/search" label="Search" icon={Search} />
        <Link
          to={counts?.friendRequests ? '/friends/requests' : '/friends'}
          label="Friends"
          icon={Users}
          count={counts?.friendRequests}
        />
        <Link
          to="/chat"
          label="Chat"
          icon={MessageCircle}
          count={counts && counts.messages + counts.messageRequests}
        />
        <Link to="/notifications" label="Notifications" icon={Bell} count={counts?.notifications} />
        <Button class="quiet" aria-label="More" onPress={() => openDialog('More', <OtherLinks />)}>
          <Icon of={Menu} />
        </Button>
      </div>
      <OtherLinks />
    </nav>
  );
}
