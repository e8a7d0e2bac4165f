import { requireUnique } from '../domain/unique.ts';
import { accountsProjection } from './accounts/projection.ts';
import { auditProjection } from './admin/audit.ts';
import { eventIndexProjection } from './admin/event-index.ts';
import { settingsProjection } from './admin/projection.ts';
import { analyticsProjection } from './analytics/projection.ts';
import { announcementsProjection } from './announcements/projection.ts';
import { assistantProjection } from './assistant/projection.ts';
import { blogsProjection } from './blogs/projection.ts';
import { callsProjection } from './calls/projection.ts';
import { campaignsProjection } from './campaigns/projection.ts';
import { chatProjection } from './chat/projection.ts';
import { CORE, type Projection, type ProjectionGroup } from './engine/projection.ts';
import type { Table } from './engine/table.ts';
import { eventsProjection } from './events/projection.ts';
import { feedProjection } from './feed/projection.ts';
import { friendshipsProjection } from './friendships/projection.ts';
import { groupsProjection } from './groups/projection.ts';
import { licensesProjection } from './licenses/projection.ts';
import { mediaProjection } from './media/projection.ts';
import { moderationProjection } from './moderation/projection.ts';
import { mutesProjection } from './mutes/projection.ts';
import { notificationsProjection } from './notifications/projection.ts';
import { pollsProjection } from './polls/projection.ts';
import { postsProjection } from './posts/projection.ts';
import { privacyProjection } from './privacy/projection.ts';
import { alterationsProjection } from './search/alterations.ts';
import { searchProjection } from './search/projection.ts';
import { storiesProjection } from './stories/projection.ts';
import { strangersProjection } from './strangers/projection.ts';
import { contactProjection } from './support/contact.ts';
import { ticketsProjection } from './support/tickets.ts';
import { webhooksProjection } from './webhooks/projection.ts';

/** These advance as one, so that a post can never be visible ahead of the block before it. */
const core: Projection[] = [
  accountsProjection,
  friendshipsProjection,
  privacyProjection,
  mutesProjection,
  postsProjection,
  pollsProjection,
  groupsProjection,
  eventsProjection,
  feedProjection,
  alterationsProjection,
  notificationsProjection,
  mediaProjection,
  storiesProjection,
  moderationProjection,
  chatProjection,
  callsProjection,
  strangersProjection,
  blogsProjection,
  announcementsProjection,
  ticketsProjection,
  contactProjection,
  campaignsProjection,
  licensesProjection,
  assistantProjection,
  webhooksProjection,
  settingsProjection,
  auditProjection,
];

/** Each of these follows the core at its own pace, and can halt alone. */
const trailing: Projection[] = [searchProjection, analyticsProjection, eventIndexProjection];

export const groups: readonly ProjectionGroup[] = [
  { name: CORE, projections: core },
  ...trailing.map((projection) => ({ name: projection.name, projections: [projection] })),
];

export const allTables: readonly Table[] = [...core, ...trailing].flatMap(({ tables }) => tables);

requireUnique(
  'projection',
  [...core, ...trailing].map(({ name }) => name),
);
requireUnique(
  'table',
  allTables.map(({ name }) => name),
);
