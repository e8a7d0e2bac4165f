import { step } from './leak-histories.ts';

const [founder, member, outsider, banned, leaver, invited] = [0, 1, 2, 3, 4, 5];

const admit = (...members) =>
  members.flatMap((by) => [step('inviteToCommunity', by), step('joinCommunity', by)]);

/** Written so that each clause about groups and events is for something the only guard. */
export const EVERY_GROUP_CLAUSE = [
  step('befriend', outsider, member),

  step('group', founder, member, 'OnlyMe'),
  ...admit(member, leaver),
  step('inviteToCommunity', invited),
  step('joinCommunity', outsider),
  step('groupPost', leaver, member),
  step('groupPhoto', member, outsider),
  step('saveGroupPost', leaver),
  step('shareGroupPost', member),
  step('planGroupEvent', member),
  step('attendEvent', leaver),
  step('leaveCommunity', leaver),
  step('groupComment', member, outsider, 'Public', 1),

  step('group', founder, member, 'Public'),
  step('joinCommunity', banned),
  step('groupPost', banned, outsider),
  step('planGroupEvent', founder),
  step('beBanned', banned),
  step('groupComment', outsider),

  step('group', founder, member, 'Custom'),
  ...admit(member, leaver),
  step('joinCommunity', outsider),
  step('groupPost', member, leaver),
  step('approvePost', founder),
  step('groupPost', member, leaver),

  step('group', outsider, member, 'Public'),
  step('groupPost', outsider, member),
  step('makeSecret', outsider),
  step('group', invited, member, 'Public'),
  step('groupPost', invited, member),
  step('deleteCommunity', invited),

  step('event', member, outsider, 'Friends'),
  step('event', member, outsider, 'OnlyMe'),
  step('inviteToEvent', invited),
  step('event', banned, outsider, 'Public'),
  step('attendEvent', leaver),
  step('block', banned, invited),
  step('block', founder, leaver),
];
