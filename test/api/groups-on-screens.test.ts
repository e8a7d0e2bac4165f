import { expect } from 'chai';
import { befriend, comment, feed, idsOf, like, notificationsOf, write } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { admit, eventPath, groupOf, groupPath, join, plan, respond } from '../support/groups.ts';
import { formOf, jpeg } from '../support/media.ts';
import { closeAccount, isErased } from '../support/members.ts';
import { marker, useService } from '../support/service.ts';

const FAMILY = '👨‍👩‍👧‍👦';

describe('groups and events on the screens', () => {
  const kith = useService();
  const upload = async (member) =>
    (await dataOf(member.post('/api/media', formOf(['file', await jpeg()])))).id;
  const grouped = (member) => kith.settled().then(() => dataOf(member.get('/api/notification/grouped')));
  const kindOf = ({ type, actionData }) => JSON.parse(actionData).kind ?? type;
  const pendingFor = async (member) =>
    (await grouped(member)).filter(({ isPending }) => isPending).map(kindOf);

  it('say which requests and invitations await an answer', async () => {
    const [ann, bob, cat] = await kith.members('ann', 'bob', 'cat');
    const [group, event] = [await groupOf(ann, [], { postsNeedApproval: true }), await plan(ann)];
    await dataOf(ann.post(groupPath(group, '/invitations'), { userId: bob.id }));
    await dataOf(ann.post(eventPath(event, '/invitations'), { userIds: [bob.id] }));
    expect(await pendingFor(bob)).to.have.members(['GroupInvite', 'EventInvite']);
    await Promise.all([join(bob, group), join(cat, group), respond(bob, event, 'NotGoing')]);
    const post = await write(bob, 'Hello', { groupId: group.id, mediaIds: [await upload(bob)] });
    expect(await pendingFor(ann)).to.have.members(['groupJoinRequested', 'groupPostPending']);
    expect((await grouped(bob)).map(kindOf)).not.to.include('PostReady');
    const awaited = (await grouped(ann)).filter(({ isPending }) => isPending);
    expect(awaited.map(({ actionUrl }) => actionUrl)).to.deep.equal(
      Array(2).fill(`/groups/${group.id}?tab=manage`),
    );
    await dataOf(ann.post(groupPath(group, `/posts/${post.id}/approve`)));
    await dataOf(ann.post(groupPath(group, `/requests/${cat.id}/decline`)));
    expect([await pendingFor(ann), await pendingFor(bob)]).to.deep.equal([[], []]);
  });

  it('leave no notification of a request that was withdrawn, however soon, and tell of the next', async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const group = await groupOf(ann);
    for (const pause of [() => kith.settled(), () => {}]) {
      await join(bob, group).then(pause);
      await dataOf(bob.post(groupPath(group, '/leave')));
      expect(await grouped(ann)).to.deep.equal([]);
      expect((await dataOf(ann.get('/api/badges'))).notifications).to.equal(0);
    }
    await join(bob, group);
    expect(await pendingFor(ann)).to.deep.equal(['groupJoinRequested']);
  });

  it('tell someone who has left of a new invitation, but one who declined it only once', async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const group = await groupOf(ann, [bob]);
    async function unreadAfterInviting() {
      await kith.settled();
      await dataOf(bob.put('/api/notification/mark-all-read'));
      await dataOf(bob.post(groupPath(group, '/leave')));
      await dataOf(ann.post(groupPath(group, '/invitations'), { userId: bob.id }));
      await kith.settled();
      return (await notificationsOf(bob, 'type=GroupInvite')).map(({ status }) => status === 'Unread');
    }
    expect([await unreadAfterInviting(), await unreadAfterInviting()]).to.deep.equal([[true], [false]]);
  });

  it("group a group's newcomers and posts, and tell of a post once", async () => {
    const [ann, bob, cat] = await kith.members('ann', 'bob', 'cat');
    await befriend(bob, cat);
    const group = await groupOf(ann, [bob, cat]);
    const original = await write(cat, 'Mine');
    await write(bob, 'Hello', { groupId: group.id, taggedUserIds: [cat.id] });
    await dataOf(bob.post(`/api/Post/${original.id}/share`, { groupId: group.id }));
    await write(cat, 'Hello', { groupId: group.id });
    const [posts, newcomers, ...others] = await grouped(ann).then((all) =>
      all.toSorted((a, b) => b.count - a.count),
    );
    expect([posts.count, newcomers.count, others]).to.deep.equal([3, 2, []]);
    expect(posts.message).to.match(/^\w+ Test and \w+ Test posted in Chess club\.$/);
    const fromBob = (await notificationsOf(cat)).filter(({ senderId }) => senderId === bob.id);
    expect(fromBob.map(kindOf)).to.have.members(['FriendRequest', 'PostTagged', 'PostShared']);
  });

  it('cut no character of an excerpt or a quotation in half', async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const say = (fields) => dataOf(bob.post('/api/Chat/messages', { recipientId: ann.id, ...fields }));
    const long = await say({ content: FAMILY.repeat(300) });
    expect((await grouped(ann))[0].excerpt).to.equal(FAMILY.repeat(140));
    expect((await say({ content: 'Yes', replyToId: long.id })).replyTo.content).to.equal(FAMILY.repeat(200));
  });

  it('refuse a name that cannot be seen, and let none turn a sentence round', async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const refused = [
      ann.post('/api/Groups', { name: '\u3164' }),
      ann.post('/api/Events', { title: '\u3164', startsAt: '2090-01-01' }),
      ann.post(`/api/Post/users/${ann.id}`, { caption: 'Which?', poll: { options: ['This', '\u3164'] } }),
    ];
    expect(await Promise.all(refused.map(statusOf))).to.deep.equal([400, 400, 400]);
    expect((await groupOf(ann, [], { name: 'Chess\u202e\nclub' })).name).to.equal('Chess club');
    const event = await plan(ann, { title: 'Pic\u202enic' });
    await dataOf(ann.post(eventPath(event, '/invitations'), { userIds: [bob.id] }));
    expect((await grouped(bob))[0].message).to.equal('ann Test invited you to Picnic.');
  });

  it("let one who has left a public group close their post's comments, but not rewrite it", async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const group = await groupOf(ann, [bob], { privacy: 'Public' });
    const path = `/api/Post/${(await write(bob, 'Hello', { groupId: group.id })).id}`;
    await dataOf(bob.post(groupPath(group, '/leave')));
    expect(await statusOf(bob.put(path, { caption: 'Goodbye' }))).to.equal(403);
    await dataOf(bob.put(path, { whoCanComment: 'Nobody' }));
    expect((await dataOf(ann.get(path))).canComment).to.equal(false);
  });

  it("recommend no muted member's event", async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const event = await plan(ann);
    const recommended = async () => idsOf(await dataOf(bob.get('/api/recommendations/events')));
    expect(await recommended()).to.include(event.id);
    await dataOf(bob.post(`/api/Mute/users/${ann.id}`, {}));
    expect(await recommended()).not.to.include(event.id);
  });

  it('show nothing of a secret group to a friend who is named in it, until they are let in', async () => {
    const [[ann, bob], word] = [await kith.members('ann', 'bob'), marker()];
    await befriend(ann, bob);
    const group = await groupOf(ann, [], { name: word, privacy: 'Secret' });
    const fields = {
      taggedUserIds: [bob.id],
      mediaIds: [await upload(ann)],
      poll: { options: [word, 'No'] },
    };
    const post = await write(ann, `#${word}`, { groupId: group.id, ...fields });
    await comment(ann, post, `${word} @${bob.username}`);
    await dataOf(ann.post(`/api/Post/${post.id}/share`, { caption: word }));
    await plan(ann, { groupId: group.id, title: word });
    await kith.settled();
    const screens = [
      `/api/Post/feed/home?userId=${bob.id}&includePreviews=true&includeSuggestions=true`,
      ...['posts', 'media'].map((tab) => `/api/Post/users/${ann.id}/${tab}`),
      `/api/Post/users/${bob.id}/tagged`,
      '/api/notification/grouped',
      '/api/Hashtags/trending',
      '/api/Events',
      '/api/recommendations/groups',
    ];
    for (const path of screens)
      expect(JSON.stringify(await dataOf(bob.get(path))), path).not.to.include(word);
    expect((await dataOf(bob.get(`/api/Authentication/user/${ann.id}`))).postsCount).to.equal(0);
    const vote = () => statusOf(bob.post(`/api/Post/${post.id}/votes`, { choices: [0] }));
    expect(await vote()).to.equal(404);
    await admit(ann, group, bob);
    expect(await vote()).to.equal(200);
  });

  it("erase a comment's files with its group, and a closed account's with its vote and its place", async () => {
    const [ann, bob, cat] = await kith.members('ann', 'bob', 'cat');
    const group = await groupOf(ann, [bob, cat]);
    const post = await write(ann, 'Which?', { groupId: group.id, poll: { options: ['This', 'That'] } });
    const event = await plan(ann, { groupId: group.id, capacity: 1 });
    const files = [await upload(bob), await upload(cat)];
    for (const [index, member] of [bob, cat].entries()) {
      const { id } = await comment(member, post, '', { mediaIds: [files[index]] });
      await dataOf(member.put(`/api/Comment/${id}`, { content: 'With words' }));
      await dataOf(member.post(`/api/Post/${post.id}/votes`, { choices: [index] }));
      await Promise.all([like(member, post), respond(member, event)]);
    }
    await closeAccount(kith, bob);
    const [{ poll, topComments, topReactors }] = await feed(ann, 'includePreviews=true');
    expect(poll.options.map(({ votes }) => votes)).to.deep.equal([0, 1]);
    expect([idsOf(topReactors), idsOf(topComments.flatMap(({ media }) => media))]).to.deep.equal([
      [cat.id],
      [files[1]],
    ]);
    expect((await dataOf(cat.get(eventPath(event)))).myResponse).to.equal('Going');

    await dataOf(ann.delete(groupPath(group)));
    await kith.settled();
    const kept = [];
    for await (const { key } of kith.services.blobs.list({})) kept.push(key.split('.')[0]);
    for (const id of files)
      expect([await isErased(kith, id), kept.includes(id)]).to.deep.equal([true, false]);
  });
});
