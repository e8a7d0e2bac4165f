import type { FunctionComponent } from 'preact';
import type { Query } from '../shared/router.tsx';
import { Activity } from './activity.tsx';
import { Announcements } from './announcements.tsx';
import { Audit } from './audit.tsx';
import { Backups } from './backups.tsx';
import { Campaign } from './campaigns/campaign.tsx';
import { Campaigns } from './campaigns/campaigns.tsx';
import { Events } from './events.tsx';
import { Jobs } from './jobs.tsx';
import { Invitations } from './members/invitations.tsx';
import { Member } from './members/member.tsx';
import { Members } from './members/members.tsx';
import { SignUps } from './members/sign-ups.tsx';
import { Appeals } from './moderation/appeals.tsx';
import { Blocklists } from './moderation/blocklists.tsx';
import { ModerationLog } from './moderation/log.tsx';
import { Moderation, OneCase } from './moderation/queue.tsx';
import { Projections } from './projections.tsx';
import { Settings } from './settings.tsx';
import { ContactMessage, ContactMessages } from './support/contact.tsx';
import { Ticket } from './support/ticket.tsx';
import { Tickets } from './support/tickets.tsx';

export interface Section {
  /** Its address is `/admin/NAME`. */
  readonly name: string;
  readonly title: string;
  /** It only chooses what is offered. The API decides what is allowed. */
  readonly role: 'Moderator' | 'Admin';
  readonly View: FunctionComponent<{ query: Query }>;
  /** Shown instead for `?id=`. */
  readonly Detail?: FunctionComponent<{ id: string }>;
}

/** Under the headings of the menu. */
export const SECTIONS: Readonly<Record<string, readonly Section[]>> = {
  Site: [
    { name: 'activity', title: 'Activity', role: 'Admin', View: Activity },
    { name: 'settings', title: 'Settings', role: 'Admin', View: Settings },
    { name: 'audit', title: 'Audit log', role: 'Admin', View: Audit },
  ],
  Safety: [
    { name: 'moderation', title: 'Moderation', role: 'Moderator', View: Moderation, Detail: OneCase },
    { name: 'appeals', title: 'Appeals', role: 'Moderator', View: Appeals },
    { name: 'decisions', title: 'Decisions', role: 'Moderator', View: ModerationLog },
  ],
  People: [
    { name: 'members', title: 'Members', role: 'Moderator', View: Members, Detail: Member },
    { name: 'sign-ups', title: 'Sign-ups', role: 'Moderator', View: SignUps },
    { name: 'invitations', title: 'Invitations', role: 'Moderator', View: Invitations },
    { name: 'blocklists', title: 'Blocklists', role: 'Moderator', View: Blocklists },
  ],
  Messages: [
    { name: 'tickets', title: 'Tickets', role: 'Moderator', View: Tickets, Detail: Ticket },
    { name: 'contact', title: 'Contact', role: 'Admin', View: ContactMessages, Detail: ContactMessage },
    { name: 'announcements', title: 'Announcements', role: 'Admin', View: Announcements },
    { name: 'campaigns', title: 'Campaigns', role: 'Admin', View: Campaigns, Detail: Campaign },
  ],
  System: [
    { name: 'backups', title: 'Backups', role: 'Admin', View: Backups },
    { name: 'projections', title: 'Projections', role: 'Admin', View: Projections },
    { name: 'events', title: 'Events', role: 'Admin', View: Events },
    { name: 'jobs', title: 'Jobs', role: 'Admin', View: Jobs },
  ],
};
