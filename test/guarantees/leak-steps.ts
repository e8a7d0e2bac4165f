import { randomUUID } from 'node:crypto';
import { newCommand } from '../../src/commands/engine/command.ts';
import { execute } from '../../src/commands/engine/execute.ts';
import * as Notification from '../../src/domain/notifications/notification.ts';
import { DAY } from '../../src/platform/clock.ts';
import { befriend, block, follow } from '../support/actions.ts';
import { dataOf } from '../support/client.ts';
import { formOf, jpeg } from '../support/media.ts';
import { CONTROL_STEPS } from './leak-control-steps.ts';
import { COMMUNITY_STEPS } from './leak-groups.ts';
import { asAuthor, attempt, make, on, verdict } from './leak-turns.ts';
import { startAssistantConversation } from './things.ts';

export const REJECTED_WORD = 'forbiddenfruit';

const ADDRESSES = {
  post: '/api/Post',
  comment: '/api/Comment',
  story: '/api/story',
  blog: '/api/Blog',
  blogComment: '/api/blog-comments',
  message: '/api/Chat/messages',
};

const forPosts = (audience) => (audience === 'Custom' ? 'Friends' : audience);

async function post(turn, { extra = '', photo } = {}) {
  const { world, model, by, other } = turn;
  const visibility = forPosts(turn.audience);
  const tagged = model.seesMember(by, other) && model.admits(other, 'whoCanTag', by) ? other : undefined;
  const taggedUserIds = tagged?.id ?? '';
  const item = await make(turn, { kind: 'post', audience: visibility, tagged }, true, (text, word) => {
    const poll = turn.back % 2 ? JSON.stringify({ options: [word, 'No'] }) : '';
    const fields = { caption: `${text} @${other.username} ${extra}`, visibility, taggedUserIds, poll };
    const form = formOf(...Object.entries(fields), ...(photo ? [['mediaFiles', photo]] : []));
    return by.post(`/api/Post/users/${by.id}`, form);
  });
  item.hasPoll = turn.back % 2 === 1;
  item.isHeld = extra === REJECTED_WORD;
  if (model.sees(other, item) && !model.hasMuted(other, by))
    world.outside.expectTold(other, item.id, ['hub', 'push', 'mail']);
  if (model.sees(null, item)) world.outside.expectTold(null, item.word, ['webhook']);
  return item;
}

function story(turn, extra = '') {
  const { model, by, other } = turn;
  const audience = turn.audience === 'Custom' && !model.seesMember(by, other) ? 'OnlyMe' : turn.audience;
  const allowedUserIds = audience === 'Custom' ? [other.id] : [];
  return make(turn, { kind: 'story', audience, chosen: [other], isHeld: extra !== '' }, true, (text) =>
    by.post(`/api/Story/users/${by.id}`, { content: `${text} ${extra}`, privacy: audience, allowedUserIds }),
  );
}

async function message(turn, facts, isAllowed, to) {
  const { world, model, by } = turn;
  const send = (content) => by.post(ADDRESSES.message, { ...to, content });
  const item = await make(turn, { kind: 'message', ...facts }, isAllowed, send);
  for (const party of item?.parties ?? [])
    if (model.sees(party, item)) world.outside.expectTold(party, item.word, ['hub']);
}

async function rule({ world, model }, item, action) {
  const reporter = model.members.find(
    (member) => member.standing === 'active' && member !== item.author && model.sees(member, item),
  );
  if (!item.caseId && reporter) {
    const report = { targetType: item.kind, targetId: item.id, reason: 'Unkind' };
    item.caseId = (await dataOf(reporter.post('/api/Moderation/report', report))).id;
  }
  if (!item.caseId || [item, item.parent].some((each) => each?.author.standing === 'closed')) return;
  await dataOf(world.admin.post(`/api/Moderation/reports/${item.caseId}/action`, { action }));
  item.isHidden = action === 'hide';
}

/** What can happen. `by` is an active member, and `other` anyone else. */
export const STEPS = {
  ...CONTROL_STEPS,
  ...COMMUNITY_STEPS,
  async befriend({ model, by, other }) {
    if (!model.seesMember(by, other) || model.areFriends(by, other)) return;
    await befriend(by, other);
    model.befriend(by, other);
  },
  async unfriend({ model, by, other }) {
    if (!model.seesMember(by, other) || !model.areFriends(by, other)) return;
    await dataOf(by.post('/api/Friendship/unfriend', { userId2: other.id }));
    model.unfriend(by, other);
  },
  async follow({ model, by, other }) {
    if (!model.seesMember(by, other)) return attempt(false, by.post(`/api/Follow/${other.id}`));
    await follow(by, other);
    model.follow(by, other);
  },
  async block({ model, by, other }) {
    if (other.standing !== 'active') return;
    await block(by, other);
    model.block(by, other);
  },
  async unblock({ model, by, other }) {
    if (other.standing !== 'active' || !model.hasBlocked(by, other)) return;
    await dataOf(by.post('/api/Friendship/unblock', { toUserId: other.id }));
    model.unblock(by, other);
  },

  post: (turn) => post(turn),
  photo: async (turn) => turn.world.keepLinksTo(await post(turn, { photo: await jpeg() })),
  heldPost: (turn) => turn.world.withScreening(() => post(turn, { extra: REJECTED_WORD })),
  story: (turn) => story(turn),
  heldStory: (turn) => turn.world.withScreening(() => story(turn, REJECTED_WORD)),
  blog(turn) {
    const [audience, status] = turn.audience === 'OnlyMe' ? ['OnlyMe', 'Draft'] : ['Public', 'Published'];
    return make(turn, { kind: 'blog', audience }, true, (content, title) =>
      turn.by.post(ADDRESSES.blog, { title, content, status, tags: [turn.world.topic, title] }),
    );
  },
  message(turn) {
    const { model, by, other } = turn;
    return message(
      turn,
      { parties: [by, other] },
      verdict(model.seesMember(by, other), model.admits(other, 'whoCanMessage', by)),
      { recipientId: other.id },
    );
  },
  async groupMessage(turn) {
    const { model, by, other } = turn;
    const others = model.members.filter(
      (each) =>
        each !== by &&
        each !== other &&
        model.seesMember(by, each) &&
        model.admits(each, 'whoCanAddToChats', by),
    );
    if (others.length === 0) return;
    const { id } = await dataOf(
      by.post('/api/Chat/groups', { name: 'Us', memberIds: others.map(({ id }) => id) }),
    );
    const chat = { owner: by, members: [by, ...others], leavers: [] };
    await message(turn, { parties: chat.members, chat }, true, { conversationId: id });
  },
  async call(turn) {
    const { model, by, other } = turn;
    const ring = () => by.post('/api/Call', { recipientId: other.id, type: 'audio' });
    const call = await make(
      turn,
      { kind: 'call', parties: [by, other] },
      verdict(model.seesMember(by, other), model.mayCall(by, other)),
      ring,
    );
    if (call) await dataOf(by.post(`/api/Call/${call.id}/end`));
  },
  async ticket(turn) {
    const { world, by } = turn;
    const facts = { parties: [by], isForStaff: true };
    const { id } = await make(turn, { kind: 'ticket', ...facts }, true, (description, subject) =>
      by.post('/api/tickets', { subject, description }),
    );
    await make(turn, { kind: 'staffNote', ...facts, parties: [] }, true, (content) =>
      world.admin.post('/api/ticket-comments', { ticketId: id, content, isInternal: true }),
    );
  },
  askAssistant: (turn) =>
    make(turn, { kind: 'assistantConversation', parties: [turn.by] }, true, async (_text, title) => {
      const id = await startAssistantConversation(turn.world.service, turn.by, title);
      return turn.by.get(`/api/ai-agent/conversations/${id}`);
    }),

  share: on(['post'], (turn, item, isSeen) => {
    const [parent, visibility] = [item.parent ?? item, forPosts(turn.audience)];
    const isAllowed = isSeen && turn.model.sees(turn.by, parent);
    return make(turn, { kind: 'post', parent, audience: visibility }, isAllowed, (caption) =>
      turn.by.post(`/api/Post/${item.id}/share`, { caption, visibility }),
    );
  }),
  comment: on(['post'], (turn, parent, isSeen) =>
    make(turn, { kind: 'comment', parent }, verdict(isSeen, turn.model.mayComment(turn.by, parent)), (text) =>
      turn.by.post(ADDRESSES.comment, { postId: parent.id, content: `${text} @${turn.other.username}` }),
    ),
  ),
  blogComment: on(['blog'], (turn, parent, isSeen) => {
    if (isSeen && (parent.audience !== 'Public' || parent.isHidden)) return;
    return make(turn, { kind: 'blogComment', parent }, isSeen, (content) =>
      turn.by.post(ADDRESSES.blogComment, { blogId: parent.id, content }),
    );
  }),
  reply: on(['message'], (turn, item) => {
    const { model, by } = turn;
    const { chat, conversationId, parties } = item;
    const isAllowed = verdict(model.isParty(by, item), model.mayAnswer(by, item));
    return message(turn, { parties: chat?.members ?? parties, chat }, isAllowed, { conversationId });
  }),
  react: on(['post', 'comment'], ({ by }, { kind, id }, isSeen) =>
    attempt(isSeen, by.post(`${ADDRESSES[kind]}/${id}/reactions`, { type: 'Like' })),
  ),
  save: on(['post'], async ({ by }, item, isSeen) => {
    if (item.savers?.includes(by)) return;
    if (await attempt(isSeen, by.post(`/api/Post/${item.id}/save`)))
      item.savers = [...(item.savers ?? []), by];
  }),
  watch: on(['story'], ({ by }, { id, author }, isSeen) => {
    if (by !== author) return attempt(isSeen, by.post(`/api/story/${id}/views`, { viewDurationSeconds: 3 }));
  }),

  setAudience: asAuthor(['post'], async (turn, item) => {
    if (item.isHeld) return;
    item.audience = forPosts(turn.audience);
    await dataOf(item.author.put(`/api/Post/${item.id}`, { visibility: item.audience }));
  }),
  reword: asAuthor(['post', 'comment', 'message'], async ({ world }, item) => {
    if (item.isHeld || item.hasPoll || (item.parties && !world.model.mayAnswer(item.author, item))) return;
    item.formerWords.push(item.word);
    item.word = world.newWord();
    const text = world.textWith(item.word);
    await dataOf(item.author.put(`${ADDRESSES[item.kind]}/${item.id}`, { caption: text, content: text }));
  }),
  delete: asAuthor(Object.keys(ADDRESSES), async ({ model }, item) => {
    await dataOf(item.author.delete(`${ADDRESSES[item.kind]}/${item.id}`));
    const comments = model.items.filter(({ kind, parent }) => parent === item && kind !== 'post');
    for (const each of [item, ...comments]) each.isDeleted = true;
  }),
  archive: asAuthor(['story'], async (_turn, item) => {
    if (!item.isOver) await dataOf(item.author.post(`/api/story/${item.id}/archive`));
    item.isOver = true;
  }),
  expire({ world, model }) {
    world.service.clock.advance(DAY + 1000);
    for (const item of model.all('story')) item.isOver = true;
  },

  // What is left when a post goes out of sight just after a tag was let through. Only the check
  // that hub, push and mail each make on sending can hold it back.
  tagTooLate: on(['post'], ({ world, model }, item) => {
    const notice = { type: 'PostTagged', senderId: item.author.id, context: { postId: item.id } };
    const shutOut = model.members.filter((each) => each.standing === 'active' && !model.sees(each, item));
    function tell({ id }) {
      const draft = { ...notice, memberId: id, notificationId: randomUUID() };
      const command = newCommand(world.service.services, undefined);
      return execute(command, Notification.stream(draft.notificationId), (state) =>
        Notification.create(state, draft),
      );
    }
    return Promise.all(shutOut.map(tell));
  }),

  hide: on(Object.keys(ADDRESSES), (turn, item) => rule(turn, item, 'hide')),
  unhide: on(Object.keys(ADDRESSES), (turn, item) => item.isHidden && rule(turn, item, 'unhide')),
  async suspend({ world, by }) {
    await dataOf(world.admin.post(`/api/Moderation/users/${by.id}/suspend`));
    by.standing = 'suspended';
  },
  async reinstate({ world, other }) {
    if (other.standing !== 'suspended') return;
    await dataOf(world.admin.post(`/api/Moderation/users/${other.id}/reinstate`));
    other.standing = 'active';
    other.token = (await world.service.logIn(other)).token;
    await world.outside.listenAs(other);
  },
  async close({ by }) {
    await dataOf(by.post('/api/Authentication/close-account', { password: by.password }));
    by.standing = 'closed';
  },
};
