import { dataOf } from '../support/client.ts';
import { eventPath, groupPath } from '../support/groups.ts';
import { formOf, jpeg } from '../support/media.ts';
import { attempt, make, on, verdict } from './leak-turns.ts';

// The model of groups and events. Each item says who sees it. A group's `author` founded it, and moderates it.

const PRIVACY_OF = { Public: 'Public', Friends: 'Private', OnlyMe: 'Secret', Custom: 'Private' };
const VISIBILITY_OF = { Public: 'Public', Friends: 'Friends', OnlyMe: 'Invited', Custom: 'Invited' };

const isPresent = (member) => member.standing !== 'closed';
const statusIn = (group, member) => group.statuses.get(member);
export const isIn = (group, member) => statusIn(group, member) === 'Member';
const membersOf = (group) =>
  [...group.statuses.keys()].filter((each) => isIn(group, each) && isPresent(each));
const exists = (group) => !group.isDeleted && membersOf(group).length > 0;

const finds = (viewer, group) =>
  Boolean(viewer) &&
  exists(group) &&
  (group.privacy !== 'Secret' || ['Member', 'Invited'].includes(statusIn(group, viewer)));

const reads = (viewer, group) =>
  finds(viewer, group) &&
  (isIn(group, viewer) || (group.privacy === 'Public' && statusIn(group, viewer) !== 'Banned'));

function seesPost(model, viewer, { group, author, isDeleted, isPending }) {
  if (isDeleted || !reads(viewer, group) || !model.seesMember(viewer, author)) return false;
  return !isPending || viewer === author || viewer === group.author;
}

function seesEvent(model, viewer, { group, author, audience, invited, guests }) {
  if (!isPresent(author)) return guests.includes(viewer) && (!group || reads(viewer, group));
  if (!viewer || !model.seesMember(viewer, author)) return false;
  if (group) return reads(viewer, group);
  const isFriend = audience === 'Friends' && model.areFriends(viewer, author);
  return audience === 'Public' || viewer === author || invited.includes(viewer) || isFriend;
}

/** The model does not follow a group to its next owner, so it leaves alone one whose founder has gone. */
const inGroup = (act) =>
  on(['group'], (turn, group, isSeen) => group.author.standing === 'active' && act(turn, group, isSeen));

const toMember = (act) => inGroup((turn, group) => turn.by !== group.author && act(turn, group));

async function postInGroup(turn, group, isSeen, photo) {
  const { model, by, other } = turn;
  const isPending = group.postsNeedApproval && by !== group.author;
  const post = await make(
    turn,
    { kind: 'groupPost', group, isPending },
    verdict(isSeen, isIn(group, by)),
    (text) => {
      const fields = Object.entries({ caption: `${text} @${other.username}`, groupId: group.id });
      return by.post(
        `/api/Post/users/${by.id}`,
        formOf(...fields, ...(photo ? [['mediaFiles', photo]] : [])),
      );
    },
  );
  if (post) post.isSeenBy = (viewer) => seesPost(model, viewer, post);
  return post;
}

async function planEvent(turn, group, isAllowed) {
  const { model, by } = turn;
  const audience = VISIBILITY_OF[turn.audience];
  const where = group ? { groupId: group.id } : { visibility: audience };
  const event = await make(
    turn,
    { kind: 'event', group, audience, invited: [], guests: [] },
    isAllowed,
    (description, title) => by.post('/api/Events', { title, description, startsAt: '2099-01-01', ...where }),
  );
  if (!event) return;
  event.isSeenBy = (viewer) => seesEvent(model, viewer, event);
  event.isPublic = () => (group ? group.privacy : audience) === 'Public';
  if (event.isPublic()) turn.world.outside.expectTold(null, event.word, ['webhook']);
}

export const COMMUNITY_STEPS = {
  async group(turn) {
    const setup = { privacy: PRIVACY_OF[turn.audience], postsNeedApproval: turn.audience === 'Custom' };
    const facts = { kind: 'group', ...setup, statuses: new Map([[turn.by, 'Member']]) };
    const group = await make(turn, facts, true, (description, name) =>
      turn.by.post('/api/Groups', { name, description, ...setup }),
    );
    group.isSeenBy = (viewer) => finds(viewer, group);
    group.isReadBy = (viewer) => reads(viewer, group);
    group.isPublic = () => group.privacy === 'Public';
    if (group.isPublic()) turn.world.outside.expectTold(null, group.word, ['webhook']);
  },
  inviteToCommunity: toMember(async ({ model, by }, group) => {
    if (statusIn(group, by) || !model.seesMember(group.author, by)) return;
    await dataOf(group.author.post(groupPath(group, '/invitations'), { userId: by.id }));
    group.statuses.set(by, 'Invited');
  }),
  joinCommunity: toMember(async ({ by }, group) => {
    const status = statusIn(group, by);
    if (!(await attempt(verdict(finds(by, group), status !== 'Banned'), by.post(groupPath(group, '/join')))))
      return;
    const isLetIn = group.privacy === 'Public' || status === 'Invited' || status === 'Member';
    group.statuses.set(by, isLetIn ? 'Member' : 'Requested');
  }),
  leaveCommunity: toMember(async ({ by }, group) => {
    const hasLeft = await attempt(finds(by, group), by.post(groupPath(group, '/leave')));
    if (hasLeft && statusIn(group, by) !== 'Banned') group.statuses.delete(by);
  }),
  beBanned: toMember(async ({ by }, group) => {
    await dataOf(group.author.post(groupPath(group, `/bans/${by.id}`)));
    group.statuses.set(by, 'Banned');
  }),
  makeSecret: inGroup(async (_turn, group) => {
    await dataOf(group.author.put(groupPath(group), { privacy: 'Secret' }));
    group.privacy = 'Secret';
  }),
  deleteCommunity: inGroup(async ({ model }, group) => {
    await dataOf(group.author.delete(groupPath(group)));
    for (const item of model.items) if (item === group || item.group === group) item.isDeleted = true;
  }),

  groupPost: inGroup(postInGroup),
  groupPhoto: inGroup(async (turn, group, isSeen) => {
    const post = await postInGroup(turn, group, isSeen, await jpeg());
    if (post) await turn.world.keepLinksTo(post);
  }),
  approvePost: on(['groupPost'], async (_turn, post) => {
    const { group } = post;
    if (group.author.standing !== 'active' || !isPresent(post.author)) return;
    await dataOf(group.author.post(groupPath(group, `/posts/${post.id}/approve`)));
    post.isPending = false;
  }),
  groupComment: on(['groupPost'], (turn, parent, isSeen) =>
    make(turn, { kind: 'groupComment', parent, group: parent.group }, isSeen, (content) =>
      turn.by.post('/api/Comment', { postId: parent.id, content }),
    ),
  ),
  saveGroupPost: on(['groupPost'], async ({ by }, post, isSeen) => {
    if (!post.savers?.includes(by) && (await attempt(isSeen, by.post(`/api/Post/${post.id}/save`))))
      post.savers = [...(post.savers ?? []), by];
  }),
  shareGroupPost: on(['groupPost'], (turn, parent, isSeen) =>
    make(turn, { kind: 'post', audience: 'Public', parent }, isSeen, (caption) =>
      turn.by.post(`/api/Post/${parent.id}/share`, { caption, visibility: 'Public' }),
    ),
  ),

  event: (turn) => planEvent(turn, undefined, true),
  planGroupEvent: inGroup((turn, group, isSeen) => {
    const mayPlan = isIn(group, turn.by) && (!group.postsNeedApproval || turn.by === group.author);
    return planEvent(turn, group, verdict(isSeen, mayPlan));
  }),
  inviteToEvent: on(['event'], async ({ model, by }, event) => {
    if (event.group || event.author.standing !== 'active' || !model.seesMember(event.author, by)) return;
    await dataOf(event.author.post(eventPath(event, '/invitations'), { userIds: [by.id] }));
    event.invited.push(by);
  }),
  attendEvent: on(['event'], async ({ by }, event, isSeen) => {
    if (!isPresent(event.author)) return;
    if (await attempt(isSeen, by.put(eventPath(event, '/response'), { response: 'Going' })))
      event.guests.push(by);
  }),
};
