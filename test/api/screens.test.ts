import { expect } from 'chai';
import sinon from 'sinon';
import { crowd } from '../performance/work.ts';
import { befriend, block, choose, comment, feed, idsOf, like, write } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { formOf, jpeg } from '../support/media.ts';
import { marker, useService } from '../support/service.ts';

describe('screens', () => {
  const kith = useService();
  const say = (from, to, content, fields) =>
    dataOf(from.post('/api/Chat/messages', { recipientId: to.id, content, ...fields }));
  const ask = (from, to) => dataOf(from.post('/api/Friendship/send-request', { toUserId: to.id }));
  const tell = (member, content) =>
    dataOf(member.post(`/api/Story/users/${member.id}`, { content, privacy: 'Friends' }));

  it('give a newcomer people and posts to start with', async () => {
    const [founder, shy, newcomer] = await kith.members('founder', 'shy', 'newcomer');
    await choose(shy, { isDiscoverable: false });
    const post = await write(founder, 'Welcome', { visibility: 'Public' });
    await write(founder, 'Not for you', { visibility: 'Friends' });
    await kith.settled();
    expect(idsOf(await dataOf(newcomer.get('/api/Friendship/suggestions')))).to.eql([founder.id]);
    const suggested = await feed(newcomer, 'includeSuggestions=true');
    expect(suggested.map(({ id, isSuggested }) => [id, isSuggested])).to.eql([[post.id, true]]);
  });

  it("preview friends' responses first, however many came after, and never a blocked member's", async () => {
    const [reader, friend, foe] = await kith.members('reader', 'friend', 'foe');
    await befriend(reader, friend);
    const post = await write(friend, 'Hello', { visibility: 'Public' });
    const respond = (member) => Promise.all([like(member, post), comment(member, post)]);
    await respond(friend);
    await Promise.all((await crowd(kith, 55)).map(respond));
    await respond(foe);
    await block(reader, foe);
    const [{ topComments, topReactors }] = await feed(reader, 'includePreviews=true');
    const shown = [topComments.map(({ author }) => author.id), idsOf(topReactors)];
    expect(shown.map((ids) => [ids.length, ids[0]])).to.eql([
      [2, friend.id],
      [3, friend.id],
    ]);
    expect(shown.flat()).not.to.include(foe.id);
    expect((await like(reader, post, 'Love')).reactions).to.include({ like: 57, love: 1, total: 58 });
  });

  it('record views together, pass over what is unseen, and sink what was seen', async () => {
    const [reader, author] = await kith.members('reader', 'author');
    await befriend(reader, author);
    const [older, newer, secret] = [
      await write(author),
      await write(author),
      await write(author, 'Mine', { visibility: 'OnlyMe' }),
    ];
    for (const _twice of [1, 2])
      await dataOf(reader.post('/api/Post/views', { postIds: [newer.id, secret.id, reader.id] }));
    const viewsOf = async ({ id }) => (await dataOf(author.get(`/api/Post/${id}/statistics`))).viewCount;
    expect(await Promise.all([older, newer, secret].map(viewsOf))).to.eql([0, 1, 0]);
    expect(idsOf(await feed(reader))).to.eql([older.id, newer.id]);
  });

  it('put top comments first, with their first replies', async () => {
    const ann = await kith.member();
    const post = await write(ann);
    const [top, plain] = [await comment(ann, post), await comment(ann, post)];
    for (const text of 'abcd') await comment(ann, post, text, { parentCommentId: top.id });
    const threads = await dataOf(ann.get(`/api/Comment/post/${post.id}?sort=top&includeReplies=true`));
    expect(threads.map(({ id, replies }) => [id, replies.map(({ content }) => content).join('')])).to.eql([
      [top.id, 'abc'],
      [plain.id, ''],
    ]);
  });

  it('count badges, and group notifications with their excerpts', async () => {
    const [star, stranger, ...fans] = await kith.members('star', 'stranger', 'fan', 'fan', 'fan', 'fan');
    await befriend(fans[0], star);
    const form = formOf(['caption', 'A sunset'], ['visibility', 'Public'], ['mediaFiles', await jpeg()]);
    const post = await dataOf(star.post(`/api/Post/users/${star.id}`, form));
    await say(fans[0], star, 'Hi');
    await say(fans[0], star, 'Hi again');
    await say(stranger, star, 'Hello');
    await kith.settled();
    for (const fan of fans) await like(fan, post).then(() => kith.settled());
    const { friendshipId } = await ask(stranger, star);
    await kith.settled();

    const { unreadCount } = await dataOf(star.get('/api/notification/unread-count'));
    expect(await dataOf(star.get('/api/badges'))).to.eql({
      notifications: unreadCount,
      messages: 2,
      messageRequests: 1,
      friendRequests: 1,
    });
    const first = (await star.get('/api/notification/grouped?limit=1')).body;
    expect(first.data[0]).to.include({ type: 'FriendRequest', isPending: true, friendshipId });
    await dataOf(star.post('/api/Friendship/accept-request', { friendshipId }));
    const [likes] = await dataOf(
      star.get(`/api/notification/grouped?limit=1&cursor=${first.pagination.nextCursor}`),
    );
    expect(likes).to.include({ type: 'PostLiked', count: 4, excerpt: 'A sunset' });
    expect(likes.message).to.match(/ and 3 others reacted to your post/);
    expect(idsOf(likes.senders)).to.eql(idsOf(fans.slice(1)).reverse());
    expect((await fetch(likes.thumbnailUrl.replace(/^.*?(?=\/media)/, kith.url))).status).to.equal(200);
    const groups = await dataOf(star.get('/api/notification/grouped'));
    expect(groups.filter(({ isPending }) => isPending)).to.eql([]);
  });

  it('tell how the reader stands with a member, wherever one is shown', async () => {
    const name = marker();
    const [ann, mutual, stranger] = await kith.members('ann', 'mutual', 'stranger');
    const bob = await kith.member('bob', { username: name });
    await befriend(mutual, ann, bob);
    const { friendshipId } = await ask(bob, ann);
    await kith.settled();
    const relationship = {
      status: 'PendingReceived',
      friendshipId,
      isFollowing: false,
      isFollowedBy: false,
      isMuted: false,
    };
    for (const shown of [
      await dataOf(ann.get(`/api/Authentication/user/by-username/@${name.toUpperCase()}`)),
      (await dataOf(ann.get('/api/Friendship/pending-requests'))).items[0],
      (await dataOf(ann.get(`/api/Search/users?q=${name}`)))[0],
    ])
      expect(shown).to.deep.include({ relationship, mutualFriendsCount: 1 });

    const friendsSeenBy = (member) => member.get(`/api/Friendship/users/${mutual.id}/friends`);
    expect(idsOf((await friendsSeenBy(ann)).data.items)).to.have.members([ann.id, bob.id]);
    expect(await statusOf(friendsSeenBy(stranger))).to.equal(403);
    const profiles = await Promise.all(
      [ann, stranger].map((each) => dataOf(each.get(`/api/Authentication/user/${mutual.id}`))),
    );
    expect(profiles.map(({ canSeeFriends }) => canSeeFriends)).to.deep.equal([true, false]);
    await block(bob, ann);
    expect(await statusOf(ann.get(`/api/Authentication/user/by-username/${name}`))).to.equal(404);
  });

  it("fill a profile's tabs, with one pinned post", async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    await befriend(ann, bob);
    const [first, second] = [await write(ann), await write(ann, 'With Bob', { taggedUserIds: [bob.id] })];
    const photo = await dataOf(ann.post(`/api/Post/users/${ann.id}`, formOf(['mediaFiles', await jpeg()])));
    await write(ann, 'About Bob', { visibility: 'OnlyMe', taggedUserIds: [bob.id] });
    for (const post of [second, first]) await dataOf(ann.post(`/api/Post/${post.id}/pin`));
    expect(await statusOf(bob.post(`/api/Post/${second.id}/pin`))).to.equal(403);
    const tab = async (member, name) => idsOf(await dataOf(bob.get(`/api/Post/users/${member.id}/${name}`)));
    expect(await tab(ann, 'posts')).to.eql(idsOf([first, photo, second]));
    expect([await tab(ann, 'media'), await tab(bob, 'tagged')]).to.eql([[photo.id], [second.id]]);
    await dataOf(ann.delete(`/api/Post/${first.id}/pin`));
    expect(await tab(ann, 'posts')).to.eql(idsOf([photo, second, first]));
  });

  it("count a profile's posts as each reader finds them, through edits, deletions and shares", async () => {
    const [author, friend, stranger] = await kith.members('author', 'friend', 'stranger');
    await befriend(author, friend);
    const visibilities = ['Public', 'Public', 'Public', 'Friends', 'OnlyMe'];
    const [narrowed, deleted] = await Promise.all(
      visibilities.map((visibility) => write(author, 'Hi', { visibility })),
    );
    const original = await write(friend, 'For friends', { visibility: 'Friends' });
    await dataOf(author.post(`/api/Post/${original.id}/share`, { visibility: 'Public' }));
    await dataOf(author.put(`/api/Post/${narrowed.id}`, { visibility: 'Friends' }));
    await dataOf(author.delete(`/api/Post/${deleted.id}`));
    const countFor = async (reader) =>
      (await dataOf(reader.get(`/api/Authentication/user/${author.id}`))).postsCount;
    expect(await Promise.all([author, friend, stranger].map(countFor))).to.eql([5, 4, 1]);
  });

  it('put authors with unseen stories first in the tray', async () => {
    const [reader, unseen, seen] = await kith.members('reader', 'unseen', 'seen');
    await befriend(reader, unseen, seen);
    for (const text of ['One', 'Two']) await tell(unseen, text);
    const { storyId } = await tell(seen, 'Three');
    await dataOf(reader.post(`/api/story/${storyId}/views`, { viewDurationSeconds: 3 }));
    const tray = await dataOf(reader.get('/api/story/tray'));
    expect(
      tray.map(({ author, hasUnseen, stories }) => [
        author.id,
        hasUnseen,
        stories.map(({ content }) => content),
      ]),
    ).to.eql([
      [unseen.id, true, ['One', 'Two']],
      [seen.id, false, ['Three']],
    ]);
  });

  it('quote a message for as long as it stands', async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const question = await say(ann, bob, 'Tea?');
    const answer = await say(bob, ann, 'Yes', { replyToId: question.id });
    expect(answer.replyTo).to.include({ id: question.id, content: 'Tea?' });
    await dataOf(ann.delete(`/api/Chat/messages/${question.id}`));
    const [left] = await dataOf(bob.get(`/api/Chat/conversations/${answer.conversationId}/messages`));
    expect(left.replyTo).to.include({ content: '', isDeleted: true });
  });

  it('find a word by its plural, and the other way round', async () => {
    const [ann, word] = [await kith.member(), marker()];
    const posts = [await write(ann, `${word} recipe`), await write(ann, `${word} Recipes`)];
    await kith.settled();
    for (const q of ['recipes', 'recipe'])
      expect(idsOf(await dataOf(ann.get(`/api/Search/posts?q=${word} ${q}`)))).to.have.members(idsOf(posts));
  });

  it('run as many queries for a page of ten as for a page of two', async () => {
    const [reader, ...friends] = await crowd(kith, 11);
    await befriend(reader, ...friends);
    const own = await write(reader);
    for (const friend of friends) {
      const [post, aComment] = await Promise.all([write(friend), comment(friend, own), tell(friend, 'Hi')]);
      await Promise.all([
        like(reader, post),
        comment(reader, post),
        comment(reader, own, 'Yes', { parentCommentId: aComment.id }),
        write(reader),
      ]);
    }
    await kith.settled();
    await kith.restart({}, ['api']);
    async function queriesFor(path) {
      await dataOf(reader.get(path));
      const spy = sinon.spy(kith.services.db, 'query');
      await dataOf(reader.get(path)).finally(() => spy.restore());
      return spy.args.filter(([{ text }]) => /\b(posts|comments|stories|notifications)\b/.test(text)).length;
    }
    for (const path of [
      `/api/Post/feed/home?userId=${reader.id}&includePreviews=true`,
      `/api/Comment/post/${own.id}?includeReplies=true`,
      `/api/Post/users/${reader.id}/posts?`,
      '/api/notification/grouped?',
      '/api/story/tray?',
    ]) {
      const few = await queriesFor(`${path}&limit=2`);
      expect(few, path).to.be.within(1, 6);
      expect(await queriesFor(`${path}&limit=10`), path).to.equal(few);
    }
    await kith.restart();
  });
});
