import pMap from 'p-map';
import { type AnyCommand, viewAs } from '../../commands/engine/command.ts';
import { type Notice, notificationIdOf, notify } from '../../commands/notifications.ts';
import { daysNear, occasionsOf } from '../../domain/notifications/anniversaries.ts';
import { HOUR } from '../../platform/clock.ts';
import { type MemberDates, membersWithDates } from '../../projections/notifications/anniversary-queries.ts';
import { findNotification } from '../../projections/notifications/queries.ts';
import { visibleFriendIds } from '../../projections/presence/queries.ts';
import { privacyOf } from '../../projections/privacy/queries.ts';
import type { Schedule } from '../engine/schedule.ts';

const MEMBERS_READ_AT_ONCE = 500;
const MEMBERS_AT_ONCE = 20;
const FRIENDS_AT_ONCE = 25;

/** The member is told last: their own notification shows later runs that their friends have been told. */
async function announceBirthday(command: AnyCommand, memberId: string, year: number): Promise<void> {
  const view = viewAs(command, memberId);
  const own: Notice = { type: 'Birthday', memberId, context: { year } };
  if (await findNotification(view, notificationIdOf(own))) return;
  const tellFriend = (friendId: string): Promise<void> =>
    notify(command, { type: 'FriendBirthday', memberId: friendId, senderId: memberId, context: { year } });
  const isSecret = (await privacyOf(view.db, memberId)).whoCanSeeAbout === 'OnlyMe';
  await pMap(isSecret ? [] : await visibleFriendIds(view), tellFriend, { concurrency: FRIENDS_AT_ONCE });
  await notify(command, own);
}

async function celebrate(command: AnyCommand, member: MemberDates): Promise<void> {
  const { birthdayYear, yearsAsMember: years } = occasionsOf(member, command.now);
  if (birthdayYear) await announceBirthday(command, member.id, birthdayYear);
  if (years) await notify(command, { type: 'Anniversary', memberId: member.id, context: { years } });
}

/** Hourly, because a day begins somewhere every hour. The year in each notice keeps it from coming twice. */
export const markAnniversaries: Schedule = {
  name: 'mark-anniversaries',
  lane: 'bulk',
  onRestore: 'keep',
  everyMs: HOUR,
  async run(_period, command, { signal }) {
    const days = daysNear(command.now);
    let members: MemberDates[] = [];
    do {
      members = await membersWithDates(command.services.db, days, members.at(-1)?.id, MEMBERS_READ_AT_ONCE);
      await pMap(members, (member) => celebrate(command, member), { concurrency: MEMBERS_AT_ONCE, signal });
    } while (members.length === MEMBERS_READ_AT_ONCE);
  },
};
