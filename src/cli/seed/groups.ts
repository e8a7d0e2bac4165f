import { createEvent } from '../../commands/events/events.ts';
import { respondToEvent } from '../../commands/events/guests.ts';
import { createGroup } from '../../commands/groups/groups.ts';
import { inviteToGroup, joinGroup } from '../../commands/groups/memberships.ts';
import { createPost } from '../../commands/posts/posts.ts';
import type { Privacy } from '../../domain/groups/group.ts';
import { DAY, HOUR } from '../../platform/clock.ts';
import type { UploadedFile } from '../../platform/media/uploads.ts';
import type { Community } from './community.ts';
import { drawLandscape } from './pictures.ts';

interface SampleGroup {
  readonly name: string;
  readonly description: string;
  readonly privacy: Privacy;
  readonly posts: readonly string[];
  readonly event: { readonly title: string; readonly location: string; readonly capacity?: number };
}

const GROUPS: readonly SampleGroup[] = [
  {
    name: 'Weekend walkers',
    description: 'A sample group. Easy walks, with a café at the end.',
    privacy: 'Public',
    posts: ['The river path is open again.', 'Has anyone a spare pair of poles to lend?'],
    event: { title: 'Walk to the old mill', location: 'The station steps' },
  },
  {
    name: 'Book circle',
    description: 'A sample group. One book a month, and no shame in not finishing it.',
    privacy: 'Private',
    posts: ['I did not see that ending coming.', 'Something shorter next month, please.'],
    event: { title: 'Book evening', location: 'The library, back room', capacity: 4 },
  },
  {
    name: 'Surprise party planning',
    description: 'A sample group. Not a word outside it.',
    privacy: 'Secret',
    posts: ['The cake is ordered.'],
    event: { title: 'Decorating the hall', location: 'The village hall' },
  },
];

const GUESTS = 6;

type Seeding = Community & { upload(drawing: string): Promise<UploadedFile[]> };

/** The first of `members` owns the group, and all are in it. */
async function seedGroup(
  seeding: Seeding,
  sample: SampleGroup,
  members: readonly number[],
  daysAhead: number,
): Promise<void> {
  const { as, idOf, pick, upload } = seeding;
  const { posts, event, ...about } = sample;
  const [owner = 0, ...others] = members;
  const setup = { ...about, rules: 'Be kind.', postsNeedApproval: false };
  const groupId = await createGroup(as(owner, 6 * DAY), setup, await upload(drawLandscape(pick, 960, 320)));
  await Promise.all(
    others.map(async (member) => {
      if (about.privacy !== 'Public')
        await inviteToGroup(as(owner, 5 * DAY), { groupId, memberId: idOf(member) });
      await joinGroup(as(member, 5 * DAY), groupId);
    }),
  );
  for (const [index, caption] of posts.entries())
    await createPost(as(pick(members), (12 - index) * HOUR), { caption, groupId, taggedUserIds: [] });

  const planning = as(owner, DAY);
  const day = new Date(planning.now.getTime() + (daysAhead + 1) * DAY).toISOString().slice(0, 10);
  const times = { startsAt: `${day}T18:00`, endsAt: `${day}T20:00` };
  const eventId = await createEvent(
    planning,
    {
      ...event,
      ...times,
      description: 'A sample event.',
      groupId,
    },
    await upload(drawLandscape(pick, 960, 320)),
  );
  for (const guest of members.slice(0, GUESTS)) await respondToEvent(as(guest, HOUR), eventId, 'Going');
}

/** The more private a group, the fewer of `members` are in it. */
export async function seedGroups(seeding: Seeding, members: readonly number[]): Promise<void> {
  await seeding.step('Groups', GROUPS, (sample, index) =>
    seedGroup(seeding, sample, members.slice(0, [20, 8, 4][index]), 3 * (index + 1)),
  );
}
