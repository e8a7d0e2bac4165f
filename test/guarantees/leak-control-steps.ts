import { expect } from 'chai';
import { block, choose } from '../support/actions.ts';
import { conversationUrl } from '../support/chat.ts';
import { dataOf } from '../support/client.ts';
import { formOf, jpeg } from '../support/media.ts';
import { asAuthor, attempt, make, on, verdict } from './leak-turns.ts';

const settingsFor = (reach, sight, shows) => ({
  whoCanMessage: reach,
  whoCanCall: reach,
  whoCanTag: reach,
  whoCanAddToChats: reach,
  whoCanSeeAbout: sight,
  showEmailToFriends: shows,
  showOnlineStatus: shows,
  sendReadReceipts: shows,
  isDiscoverable: shows,
});

/** By a step's audience. Members begin with `Public`. */
export const PRIVACY = {
  Public: settingsFor('Everyone', 'Everyone', true),
  Friends: settingsFor('Friends', 'Friends', true),
  Custom: settingsFor('Friends', 'Everyone', false),
  OnlyMe: settingsFor('Nobody', 'OnlyMe', false),
};

const succeeds = (invocation) =>
  invocation.then(
    () => true,
    () => false,
  );

const inGroup = (act) =>
  on(['message'], (turn, item) => item.chat && act(turn, item.chat, item.conversationId));
const seatUrl = (conversationId, member) => `/api/Chat/groups/${conversationId}/members/${member.id}`;

function unseat(model, chat, member) {
  const without = (members) => members.filter((each) => each !== member);
  chat.members = without(chat.members);
  for (const item of model.items.filter((each) => each.chat === chat && each.parties.includes(member))) {
    item.parties = without(item.parties);
    item.formerParties = [...(item.formerParties ?? []), member];
  }
}

const isRunBy = ({ owner, members }) => owner.standing === 'active' && members.includes(owner);

/** Members' controls, and what passes between members without being kept. */
export const CONTROL_STEPS = {
  async choosePrivacy({ by, audience }) {
    by.privacy = await choose(by, PRIVACY[audience]);
  },
  async mute({ model, by, other }) {
    if (await attempt(model.seesMember(by, other), by.post(`/api/Mute/users/${other.id}`)))
      model.mute(by, other);
  },
  muteWord: on(['post'], async ({ world, by }, item, isSeen) => {
    if (!isSeen) return;
    Object.assign(by, { mutedWord: item.word, mutedPhrase: world.newWord() });
    await dataOf(by.put('/api/Mute/words', { words: [by.mutedWord, by.mutedPhrase] }));
  }),
  hideFromFeed: on(['post'], async ({ by }, item, isSeen) => {
    if (await attempt(isSeen, by.post(`/api/Post/${item.id}/hide`)))
      item.hiders = [...(item.hiders ?? []), by];
  }),
  subscribe: on(['post'], ({ by }, item, isSeen) =>
    attempt(isSeen, by.post(`/api/Post/${item.id}/subscription`)),
  ),
  limitComments: asAuthor(['post'], async ({ audience }, item) => {
    if (item.isHeld) return;
    item.whoCanComment = PRIVACY[audience].whoCanMessage;
    await dataOf(item.author.put(`/api/Post/${item.id}`, { whoCanComment: item.whoCanComment }));
  }),
  removeTag: on(['post'], async (_turn, item) => {
    if (item.tagged?.standing !== 'active' || item.author.standing === 'closed') return;
    await dataOf(item.tagged.delete(`/api/Post/${item.id}/tags/${item.tagged.id}`));
    item.tagged = undefined;
  }),
  replyToComment: on(['comment'], (turn, repliesTo, isSeen) => {
    const { parent } = repliesTo;
    if (turn.model.sees(turn.by, parent) && !turn.model.mayComment(turn.by, parent)) return;
    return make(turn, { kind: 'comment', parent, repliesTo }, isSeen, (content) =>
      turn.by.post('/api/Comment', { postId: parent.id, parentCommentId: repliesTo.id, content }),
    );
  }),

  leaveGroup: inGroup(async ({ model, by }, chat, id) => {
    const isIn = chat.members.includes(by);
    await attempt(isIn, by.delete(seatUrl(id, by)));
    if (isIn) chat.leavers.push(by);
    unseat(model, chat, by);
  }),
  removeFromGroup: inGroup(async ({ model, other }, chat, id) => {
    if (
      !isRunBy(chat) ||
      other === chat.owner ||
      other.standing === 'closed' ||
      !chat.members.includes(other)
    )
      return;
    await dataOf(chat.owner.delete(seatUrl(id, other)));
    unseat(model, chat, other);
  }),
  addToGroup: inGroup(async ({ model, other }, chat, id) => {
    if (!isRunBy(chat) || chat.members.includes(other) || !model.seesMember(chat.owner, other)) return;
    const isAllowed = verdict(true, model.admits(other, 'whoCanAddToChats', chat.owner));
    if ((await attempt(isAllowed, chat.owner.post(seatUrl(id, other)))) && !chat.leavers.includes(other))
      chat.members = [...chat.members, other];
  }),
  readConversation: on(['message'], ({ model, by }, item) =>
    attempt(model.isParty(by, item), by.post(`${conversationUrl(item.conversationId)}/read`)),
  ),

  comeOnline: ({ world, by }) => world.outside.reconnect(by),
  type: on(['message'], async ({ world, model, by }, item) => {
    const isAllowed = model.isParty(by, item) && model.mayAnswer(by, item);
    const typing = world.outside.chatHubOf(by).invoke('Typing', item.conversationId, true);
    expect(await succeeds(typing), 'typing').to.equal(isAllowed);
    const readers = isAllowed ? (item.chat?.members ?? item.parties) : [];
    for (const reader of readers.filter((each) => each !== by && model.seesMember(by, each)))
      world.outside.expectTold(reader, `"userId":"${by.id}","isTyping":true`, ['hub']);
  }),
  async blockInCall(turn) {
    const { world, model, by, other } = turn;
    if (!model.seesMember(by, other) || !model.mayCall(by, other)) return;
    const parties = [by, other];
    const call = await make(turn, { kind: 'call', parties }, true, () =>
      by.post('/api/Call', { recipientId: other.id, type: 'audio' }),
    );
    await dataOf(other.post(`/api/Call/${call.id}/accept`));
    const signal = (word) =>
      succeeds(world.outside.chatHubOf(by).invoke('CallSignal', call.id, other.id, word));
    const [offer, late] = [world.newWord(), world.newWord()];
    expect(await signal(offer), 'a signal in a call').to.equal(true);
    world.outside.expectTold(other, offer, ['hub']);
    await world.judgeSending(turn);

    await block(other, by);
    model.block(other, by);
    model.items.push({ kind: 'signal', author: by, parties: [by], word: late, formerWords: [] });
    expect(await signal(late), 'a signal across a block').to.equal(false);
  },

  async avatar({ world, model, by }) {
    if (model.all('avatar').some(({ author }) => author === by)) return;
    await dataOf(by.post('/api/Authentication/avatar', formOf(['file', await jpeg()])));
    const item = { kind: 'avatar', author: by, formerWords: [] };
    model.items.push(item);
    await world.keepLinksTo(item, `/api/Authentication/user/${by.id}`, ({ avatarUrl }) => avatarUrl);
  },
  async photoStory(turn) {
    const { world, by } = turn;
    const [audience, photo] = [turn.audience === 'Custom' ? 'Friends' : turn.audience, await jpeg()];
    const item = await make(turn, { kind: 'story', audience }, true, (caption) =>
      by.post(
        `/api/Story/users/${by.id}`,
        formOf(['caption', caption], ['privacy', audience], ['media', photo]),
      ),
    );
    await world.keepLinksTo(item, `/api/story/${item.id}`, ({ mediaUrl }) => mediaUrl);
  },
};

/** What a hub has sent against somebody's settings or the viewer's mutes. */
export function unwantedIn(model, viewer, events) {
  const memberWith = (id) => model.members.find((member) => member.id === id && member !== viewer);
  return events.filter(({ name, argument }) => {
    if (name === 'UserOnline') return memberWith(argument)?.privacy.showOnlineStatus === false;
    if (name === 'MessageRead') return memberWith(argument.userId)?.privacy.sendReadReceipts === false;
    const sender = name === 'ReceiveNotification' && memberWith(argument.senderId);
    return sender && model.hasMuted(viewer, sender);
  });
}
