import { isIn } from './leak-groups.ts';

const groups = ({ model, viewer }) => model.seen(viewer, 'group');
const events = ({ model, viewer }) =>
  model.seen(viewer, 'event').filter(({ author }) => author.standing === 'active');
const groupPosts = ({ model, viewer }) =>
  model.seen(viewer, 'groupPost').filter(({ isPending }) => !isPending);
const theOneAsked = (list) => (asked) => list(asked).filter((each) => each === asked.thing);
const unlessFiltered = (list) => (asked) => (['q', undefined].includes(asked.varied) ? list(asked) : []);

export const groupPostsInFeed = (asked) => groupPosts(asked).filter(({ group }) => isIn(group, asked.viewer));

export const GROUPS_MUST_SHOW = {
  '/api/Groups': unlessFiltered(groups),
  '/api/Search/groups': groups,
  '/api/Groups/{groupId}': theOneAsked(groups),
  '/api/Groups/{groupId}/posts': (asked) => groupPosts(asked).filter(({ group }) => group === asked.thing),
  '/api/Groups/{groupId}/members': ({ model, viewer, thing }) =>
    thing?.isReadBy(viewer)
      ? model.members.filter((each) => isIn(thing, each) && model.seesMember(viewer, each))
      : [],
  '/api/Events': unlessFiltered(events),
  '/api/Search/events': events,
  '/api/Events/{eventId}': theOneAsked(events),
};

/** A group's moderators keep a record of whom they have dealt with, blocked or not, and of what, by id. */
const moderatorsRecord = (_asked, thing, secret) =>
  secret === thing.id || (!thing.kind && secret === thing.word);

export const GROUPS_MAY_SHOW = {
  '/api/Groups/{groupId}/log': moderatorsRecord,
  '/api/Groups/{groupId}/bans': moderatorsRecord,
  // Their own words, and the ids of the groups that they once wrote them in.
  '/api/Groups/contributions': ({ model, viewer }, thing, secret) =>
    (thing.author === viewer && !thing.isDeleted) ||
    (secret === thing.id && model.items.some(({ author, group }) => author === viewer && group === thing)),
};
