import { expect } from 'chai';
import { DEFAULTS } from '../../src/domain/privacy.ts';
import { DAY } from '../../src/platform/clock.ts';
import { befriend, choose, follow, idsOf, write } from '../support/actions.ts';
import { conversationOf, conversationUrl, MESSAGES, tell } from '../support/chat.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { rejection } from '../support/eventually.ts';
import { connect } from '../support/hubs.ts';
import { marker, useService } from '../support/service.ts';

describe('privacy settings', () => {
  const service = useService();
  const ask = (member, other) => member.post('/api/Friendship/send-request', { toUserId: other.id });

  async function ring(member, other) {
    const answer = await member.post('/api/Call', { recipientId: other.id, type: 'audio' });
    if (answer.data) await dataOf(member.post(`/api/Call/${answer.data.id}/end`));
    return answer;
  }

  const WAYS = {
    whoCanCall: ring,
    whoCanTag: (member, other) =>
      member.post(`/api/Post/users/${member.id}`, { caption: 'Hi', taggedUserIds: [other.id] }),
    whoCanAddToChats: (member, other) =>
      member.post('/api/Chat/groups', { name: 'Us', memberIds: [other.id] }),
    whoCanMessage: (member, other) => member.post(MESSAGES, { recipientId: other.id, content: 'Hi' }),
  };

  it('has safe defaults, changes only what is sent, and refuses a slip in a name', async () => {
    const ann = await service.member('ann');
    expect(await dataOf(ann.get('/api/Privacy'))).to.deep.equal(DEFAULTS);
    expect(DEFAULTS).to.include({ whoCanCall: 'Friends', whoCanTag: 'Friends', whoCanAddToChats: 'Friends' });
    await choose(ann, { whoCanMessage: 'friends' });
    expect(await choose(ann, { isDiscoverable: false, defaultPostVisibility: 'Private' })).to.deep.equal({
      ...DEFAULTS,
      whoCanMessage: 'Friends',
      isDiscoverable: false,
      defaultPostVisibility: 'OnlyMe',
    });
    expect(
      await statusOf(ann.put('/api/Privacy', { whoCanCall: 'Nobody', whoCanMesage: 'Nobody' })),
    ).to.equal(400);
    expect((await write(ann)).visibility).to.equal('OnlyMe');
    expect((await write(ann, 'Hi', { visibility: 'Public' })).visibility).to.equal('Public');
  });

  for (const [way, reach] of Object.entries(WAYS)) {
    it(`holds ${way} against friends and strangers`, async () => {
      const [ann, friend, stranger] = await service.members('ann', 'friend', 'stranger');
      await befriend(ann, friend);
      const expected = { Everyone: [201, 201], Friends: [201, 403], Nobody: [403, 403] };
      for (const [choice, statuses] of Object.entries(expected)) {
        await choose(ann, { [way]: choice });
        expect(
          [await statusOf(reach(friend, ann)), await statusOf(reach(stranger, ann))],
          choice,
        ).to.deep.equal(statuses);
      }
    });
  }

  it('lets someone call whom the member has written to, but not one who merely wrote', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    await tell(bob, ann);
    expect([await statusOf(ring(bob, ann)), await statusOf(ring(ann, bob))]).to.deep.equal([403, 201]);
  });

  it('closes the side doors to a member who takes no messages', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const { id, conversationId } = await tell(bob, ann);
    const { storyId } = await dataOf(
      ann.post(`/api/Story/users/${ann.id}`, { content: 'Hi', privacy: 'Public' }),
    );
    await choose(ann, { whoCanMessage: 'Friends' });
    const tries = [
      bob.post(MESSAGES, { conversationId, content: 'Hi' }),
      bob.put(`${MESSAGES}/${id}`, { content: 'Other' }),
      bob.post(`${MESSAGES}/${id}/reactions`, { type: 'Like' }),
      bob.post(`/api/story/${storyId}/replies`, { content: 'Hi' }),
    ];
    expect(await Promise.all(tries.map(statusOf))).to.deep.equal([403, 403, 403, 403]);
    const hub = await connect(bob, '/hubs/chat');
    for (const call of [
      ['Typing', conversationId, true],
      ['SendMessage', { conversationId, content: 'Hi' }],
    ])
      expect((await rejection(hub.invoke(...call))).message).to.include('do not let you');
  });

  it('limits friend requests, but never the answer to one', async () => {
    const [ann, friend, near, far] = await service.members('ann', 'friend', 'near', 'far');
    await befriend(friend, ann, near);
    await choose(ann, { whoCanSendRequests: 'FriendsOfFriends' });
    expect([await statusOf(ask(far, ann)), await statusOf(ask(near, ann))]).to.deep.equal([403, 201]);
    await choose(ann, { whoCanSendRequests: 'Nobody' });
    await dataOf(ask(ann, far));
    expect((await dataOf(ask(far, ann))).status).to.equal('Friends');
  });

  it('makes a declined sender wait thirty days', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const { friendshipId } = await dataOf(ask(bob, ann));
    await dataOf(ann.post('/api/Friendship/decline-request', { friendshipId }));
    service.clock.advance(29 * DAY);
    expect(await statusOf(ask(bob, ann))).to.equal(409);
    service.clock.advance(DAY + 1000);
    expect(await statusOf(ask(bob, ann))).to.equal(201);
  });

  it('hides the email and the details in every list', async () => {
    const [ann, friend, stranger] = await service.members('ann', 'friend', 'stranger');
    await befriend(ann, friend);
    await follow(ann, stranger);
    await dataOf(ann.put('/api/Authentication/update-about-info', { location: 'Oslo', work: 'Baker' }));
    await choose(ann, { showEmailToFriends: false, whoCanSeeAbout: 'Friends' });
    const profileFor = (member) => dataOf(member.get(`/api/Authentication/user/${ann.id}`));
    expect(await profileFor(friend)).to.include({ location: 'Oslo', work: 'Baker' });
    expect(await profileFor(stranger)).to.include({ location: null, work: null });
    expect((await dataOf(friend.get('/api/friends'))).items[0]).to.include({ email: null, location: 'Oslo' });
    expect((await dataOf(stranger.get(`/api/Follow/${stranger.id}/followers`))).items[0].location).to.equal(
      null,
    );
    await choose(ann, { whoCanSeeAbout: 'OnlyMe' });
    expect([(await profileFor(friend)).work, (await profileFor(ann)).work]).to.deep.equal([null, 'Baker']);
  });

  it('keeps a member, or their friendships, out of search and suggestions', async () => {
    const name = marker();
    const ann = await service.member('ann', { fullName: name });
    const [friend, stranger] = await service.members('friend', 'stranger');
    await befriend(friend, ann, stranger);
    await service.settled();
    const finds = async (member) =>
      JSON.stringify(await dataOf(member.get(`/api/Search/users?q=${name}`))).includes(ann.id);
    const suggested = async () => {
      const people = await dataOf(stranger.get('/api/Friendship/suggestions?limit=100'));
      return idsOf(people.filter(({ id, mutualFriendsCount }) => id === ann.id && mutualFriendsCount > 0));
    };
    const mutual = async () =>
      idsOf(await dataOf(stranger.get(`/api/Friendship/mutual-friends?userId2=${ann.id}`)));
    expect([await finds(stranger), await suggested(), await mutual()]).to.deep.equal([
      true,
      [ann.id],
      [friend.id],
    ]);

    await choose(ann, { isDiscoverable: false });
    expect([await finds(stranger), await finds(friend), await suggested()]).to.deep.equal([false, true, []]);
    await choose(ann, { isDiscoverable: true, whoCanSeeFriends: 'OnlyMe' });
    expect([await suggested(), await mutual()]).to.deep.equal([[], []]);
    await choose(ann, { whoCanSeeFriends: 'Friends' });
    await choose(friend, { whoCanSeeFriends: 'OnlyMe' });
    expect([await suggested(), await mutual()]).to.deep.equal([[], []]);
  });

  it('hides presence and receipts from the answer on', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    await befriend(ann, bob);
    const [online, chat] = [await connect(bob, '/hubs/onlineusers'), await connect(bob, '/hubs/chat')];
    await connect(ann, '/hubs/onlineusers');
    await online.heard('UserOnline');
    await choose(ann, { showOnlineStatus: false, sendReadReceipts: false });
    await online.heard('UserOffline');
    expect(await online.invoke('GetOnlineUsers')).to.deep.equal([]);
    expect((await dataOf(bob.get('/api/friends'))).items[0]).to.include({
      isActive: false,
      lastActiveAt: null,
    });

    const { conversationId } = await tell(bob, ann);
    expect((await dataOf(ann.post(`${conversationUrl(conversationId)}/read`))).unreadCount).to.equal(0);
    await tell(ann, bob, 'Last');
    await chat.heard('ReceiveMessage', ({ content }) => content === 'Last');
    expect(chat.all('MessageRead')).to.deep.equal([]);
    const { members } = await conversationOf(bob, conversationId);
    expect(members.find(({ id }) => id === ann.id).readSequence).to.equal(0);
  });
});
