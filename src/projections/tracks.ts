import { contentProjection } from './content/projection.ts';
import { CORE, type Projection, type Track } from './engine/projection.ts';
import { feedProjection } from './feed/projection.ts';
import { graphProjection } from './graph/projection.ts';
import { membersProjection } from './members/projection.ts';
import { notificationsProjection } from './notifications/projection.ts';

/** These advance as one, so that a post can never be visible ahead of the block before it. */
const core: Projection[] = [
  membersProjection,
  graphProjection,
  contentProjection,
  feedProjection,
  notificationsProjection,
];

/** Each of these follows the core at its own pace, and can halt alone. */
const trailing: Projection[] = [];

export const tracks: readonly Track[] = [
  { name: CORE, projections: core },
  ...trailing.map((projection) => ({ name: projection.name, projections: [projection] })),
];
