import { adminProjections } from './admin/index.ts';
import { analyticsProjections } from './analytics/index.ts';
import { announcementProjections } from './announcements/index.ts';
import { assistantProjections } from './assistant/index.ts';
import { blogsProjections } from './blogs/index.ts';
import { callsProjections } from './calls/index.ts';
import { campaignProjections } from './campaigns/index.ts';
import { chatProjections } from './chat/index.ts';
import { contentProjection } from './content/projection.ts';
import { CORE, type Projection, type Track } from './engine/projection.ts';
import { feedProjection } from './feed/projection.ts';
import { graphProjection } from './graph/projection.ts';
import { licenseProjections } from './licenses/index.ts';
import { mediaProjection } from './media/projection.ts';
import { membersProjection } from './members/projection.ts';
import { moderationProjection } from './moderation/projection.ts';
import { notificationsProjection } from './notifications/projection.ts';
import { searchProjections } from './search/index.ts';
import { storiesProjection } from './stories/projection.ts';
import { strangersProjections } from './strangers/index.ts';
import { supportProjections } from './support/index.ts';
import { webhookProjections } from './webhooks/index.ts';

/** These advance as one, so that a post can never be visible ahead of the block before it. */
const core: Projection[] = [
  membersProjection,
  graphProjection,
  contentProjection,
  feedProjection,
  notificationsProjection,
  mediaProjection,
  storiesProjection,
  moderationProjection,
  ...chatProjections,
  ...callsProjections,
  ...strangersProjections,
  ...blogsProjections,
  ...announcementProjections,
  ...supportProjections,
  ...campaignProjections,
  ...licenseProjections,
  ...assistantProjections,
  ...webhookProjections,
  ...adminProjections,
];

/** Each of these follows the core at its own pace, and can halt alone. */
const trailing: Projection[] = [...searchProjections, ...analyticsProjections];

export const tracks: readonly Track[] = [
  { name: CORE, projections: core },
  ...trailing.map((projection) => ({ name: projection.name, projections: [projection] })),
];
