import { expect } from 'chai';
import { newCommand } from '../../src/commands/engine/command.ts';
import { execute } from '../../src/commands/engine/execute.ts';
import { setSubscribed } from '../../src/commands/posts/controls.ts';
import * as Comment from '../../src/domain/posts/comment.ts';
import { befriend, block, comment, follow, idsOf, like, notificationsOf, write } from '../support/actions.ts';
import { MESSAGES, tell } from '../support/chat.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { closeAccount, crowd, isErased } from '../support/members.ts';
import { useService } from '../support/service.ts';

describe("control over one's posts, comments and notifications", () => {
  const service = useService();
  const read = (member, post) => dataOf(member.get(`/api/Post/${post.id}`));
  const edit = (member, post, changes) => member.put(`/api/Post/${post.id}`, changes);
  const reply = (member, post, parent, content) =>
    comment(member, post, content, { parentCommentId: parent.id });
  const threadOf = (member, post) => dataOf(member.get(`/api/Comment/post/${post.id}`));
  const repliesTo = (member, parent) => dataOf(member.get(`/api/Comment/${parent.id}/replies`));

  async function toldBy(sender, member, query = '') {
    await service.settled();
    const all = await notificationsOf(
      member,
      `sortBy=createdAt&sortOrder=asc&excludeType=FriendAccepted&${query}`,
    );
    return all.filter(({ senderId }) => senderId === sender.id);
  }
  const typesBy = async (sender, member) => (await toldBy(sender, member)).map(({ type }) => type);

  it('limits who may comment, and says what the viewer may do', async () => {
    const [ann, friend, stranger] = await service.members('ann', 'friend', 'stranger');
    await befriend(ann, friend);
    const post = await write(ann, 'Hi', { whoCanComment: 'Friends' });
    const tries = (member) => statusOf(member.post('/api/Comment', { postId: post.id, content: 'Hi' }));
    expect([await tries(friend), await tries(stranger)]).to.deep.equal([201, 403]);
    expect(await read(stranger, post)).to.include({
      whoCanComment: 'Friends',
      canComment: false,
      canSave: true,
    });
    expect(await read(service.anonymous, post)).to.include({ canComment: false, canSave: false });
    expect(await statusOf(edit(friend, post, { whoCanComment: 'Everyone' }))).to.equal(403);
    expect((await dataOf(edit(ann, post, { whoCanComment: 'Nobody' }))).editedAt).to.equal(null);
    expect([await tries(friend), await tries(ann)]).to.deep.equal([403, 201]);
    await dataOf(edit(ann, post, { visibility: 'Friends' }));
    expect(await read(friend, post)).to.include({ whoCanComment: 'Nobody', canSave: false });
  });

  it('removes a tag for good, on request or by a block', async () => {
    const [ann, bob, cat, dan] = await service.members('ann', 'bob', 'cat', 'dan');
    await befriend(ann, bob, cat, dan);
    const post = await write(ann, 'Us', { visibility: 'Public', taggedUserIds: idsOf([bob, cat, dan]) });
    const theirs = await write(cat, 'Us', { taggedUserIds: [ann.id] });
    const tagUrl = `/api/Post/${post.id}/tags/${bob.id}`;
    expect([await statusOf(dan.delete(tagUrl)), await statusOf(bob.delete(tagUrl))]).to.deep.equal([
      403, 204,
    ]);
    await block(cat, ann);
    await dataOf(edit(ann, post, { caption: 'Us again' }));
    expect(idsOf((await read(dan, post)).taggedUsers)).to.deep.equal([dan.id]);
    expect((await read(dan, theirs)).taggedUsers).to.deep.equal([]);
    expect(await statusOf(edit(ann, post, { taggedUserIds: [bob.id] }))).to.equal(403);
    expect(await toldBy(ann, bob, 'type=PostTagged')).to.deep.equal([]);

    await dataOf(edit(ann, post, { visibility: 'OnlyMe' }));
    expect(await statusOf(dan.delete(`/api/Post/${post.id}/tags/${dan.id}`))).to.equal(204);
  });

  it('lets owners remove and report across a block', async () => {
    const [ann, bob, cat] = await service.members('ann', 'bob', 'cat');
    const post = await write(ann);
    const blog = await dataOf(ann.post('/api/Blog', { title: 'Hi', content: 'Hi', status: 'Published' }));
    const [first, second] = [await comment(bob, post), await comment(bob, post)];
    const aComment = await dataOf(bob.post('/api/blog-comments', { blogId: blog.id, content: 'Hi' }));
    const [message, answer] = [await tell(bob, ann), await tell(ann, bob)];
    await dataOf(bob.post(`${MESSAGES}/${answer.id}/reactions`, { type: 'Like' }));
    await like(bob, post);
    await dataOf(bob.post(`/api/Post/${post.id}/save`));
    await block(bob, ann);

    for (const [targetType, { id }] of Object.entries({
      Comment: first,
      BlogComment: aComment,
      Message: message,
    }))
      await dataOf(ann.post('/api/Moderation/report', { targetType, targetId: id, reason: 'Unkind' }));
    for (const path of [`Comment/${first.id}`, `blog-comments/${aComment.id}`])
      await dataOf(ann.delete(`/api/${path}`));
    const own = [
      `Comment/${second.id}`,
      `Post/${post.id}/reactions`,
      `Post/${post.id}/save`,
      `Chat/messages/${message.id}`,
      `Chat/messages/${answer.id}/reactions`,
    ];
    for (const path of own) await dataOf(bob.delete(`/api/${path}`));
    const after = await read(cat, post);
    expect([after.commentsCount, Math.max(...Object.values(after.reactions))]).to.deep.equal([0, 0]);
    expect(await statusOf(bob.delete(`/api/Post/${post.id}/save`))).to.equal(404);
  });

  it('keeps replies under placeholders for as long as one stands', async () => {
    const [ann, bob, cat] = await service.members('ann', 'bob', 'cat');
    const post = await write(cat);
    const top = await comment(ann, post, `Top @${bob.username}`);
    const middle = await reply(ann, post, top, 'Middle');
    const last = await reply(bob, post, middle, 'Last');
    await dataOf(ann.delete(`/api/Comment/${top.id}`));
    await closeAccount(service, ann);

    const blank = { isDeleted: true, author: null, content: '', mentions: [], repliesCount: 1 };
    expect((await threadOf(cat, post))[0]).to.deep.include({ id: top.id, ...blank });
    expect((await repliesTo(cat, top))[0]).to.deep.include({ id: middle.id, ...blank });
    expect((await repliesTo(cat, middle))[0]).to.include({ content: 'Last', isDeleted: false });
    expect([await isErased(service, top.id), await isErased(service, last.id)]).to.deep.equal([true, false]);
    expect((await read(cat, post)).commentsCount).to.equal(1);
    await dataOf(bob.delete(`/api/Comment/${last.id}`));
    expect(await threadOf(cat, post)).to.deep.equal([]);
  });

  it('keeps replies in sight when the staff hide their parent or suspend its author', async () => {
    const [[ann, bob], moderator] = [await service.members('ann', 'bob'), await service.staff('Moderator')];
    const post = await write(bob);
    const top = await comment(ann, post, 'Top');
    const middle = await reply(await service.member(), post, top, 'Middle');
    await reply(bob, post, middle, 'Last');
    const filed = await dataOf(
      bob.post('/api/Moderation/report', { targetType: 'Comment', targetId: middle.id, reason: 'Rude' }),
    );
    await dataOf(moderator.post(`/api/Moderation/reports/${filed.id}/action`, { action: 'hide' }));
    await dataOf(moderator.post(`/api/Moderation/users/${ann.id}/suspend`));

    const blank = { isDeleted: true, author: null, content: '', repliesCount: 1 };
    expect((await threadOf(bob, post))[0]).to.include({ id: top.id, ...blank });
    expect((await repliesTo(bob, top))[0]).to.include({ id: middle.id, ...blank });
    expect([(await repliesTo(bob, middle))[0].content, (await read(bob, post)).commentsCount]).to.deep.equal([
      'Last',
      1,
    ]);
    await dataOf(moderator.post(`/api/Moderation/users/${ann.id}/reinstate`));
    expect((await threadOf(bob, post))[0]).to.include({ content: 'Top', repliesCount: 1 });
  });

  it('reads an old deletion as one that took the replies along', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const post = await write(ann);
    const top = await comment(ann, post);
    const last = await reply(bob, post, await reply(bob, post, top));
    const [upcast] = Comment.events.CommentDeleted.upcasts;
    await execute(newCommand(service.services, ann.id), Comment.stream(top.id), ({ ids }) => [
      { type: 'CommentDeleted', data: upcast(ids) },
    ]);
    expect([await threadOf(bob, post), (await read(bob, post)).commentsCount]).to.deep.equal([[], 0]);
    expect(await isErased(service, last.id)).to.equal(true);
  });

  it('keeps a mention with its member when the name passes to another', async () => {
    const [ann, pat, cat, dan] = await service.members('ann', 'pat', 'cat', 'dan');
    const post = await write(ann, `Helo @${pat.username} @${dan.username}`);
    const aComment = await comment(ann, post, `Helo @${pat.username}`);
    await dataOf(pat.put('/api/Authentication/update-profile', { username: `new_${pat.username}` }));
    await dataOf(cat.put('/api/Authentication/update-profile', { username: pat.username }));
    const fixed = `Hello @${pat.username}`;
    expect(idsOf((await dataOf(edit(ann, post, { caption: fixed }))).mentions)).to.deep.equal([pat.id]);
    expect(
      idsOf((await dataOf(ann.put(`/api/Comment/${aComment.id}`, { content: fixed }))).mentions),
    ).to.deep.equal([pat.id]);
    expect([await typesBy(ann, cat), await typesBy(ann, dan)]).to.deep.equal([[], []]);
  });

  it('tells of one act once, and of nothing that was taken back', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const post = await write(ann);
    await comment(bob, post, `Hi @${ann.username}`);
    await like(bob, post);
    await follow(bob, ann);
    const { friendshipId } = await dataOf(bob.post('/api/Friendship/send-request', { toUserId: ann.id }));
    expect(await typesBy(bob, ann)).to.have.members([
      'PostMentioned',
      'PostLiked',
      'UserFollowed',
      'FriendRequest',
    ]);
    await dataOf(bob.post('/api/Friendship/cancel-request', { friendshipId }));
    await dataOf(bob.delete(`/api/Post/${post.id}/reactions`));
    await dataOf(bob.delete(`/api/Follow/${ann.id}`));
    expect(await typesBy(bob, ann)).to.deep.equal(['PostMentioned', 'UserUnfollowed']);

    await befriend(bob, ann);
    await dataOf(
      bob.post(`/api/Post/${post.id}/share`, { caption: `By @${ann.username}`, taggedUserIds: [ann.id] }),
    );
    expect((await typesBy(bob, ann)).slice(2)).to.have.members(['FriendRequest', 'PostTagged']);
    const [answered] = await toldBy(bob, ann, 'type=FriendRequest');
    expect([JSON.parse(answered.actionData).outcome, answered.title]).to.deep.equal([
      'Accepted',
      'Request accepted',
    ]);
  });

  it('sorts by time on request, and by priority otherwise', async () => {
    const [ann, bob] = await service.members('ann', 'bob');
    const post = await write(ann);
    await tell(bob, ann);
    await service.settled();
    await comment(bob, post);
    await service.settled();
    const first = async (query) =>
      (await notificationsOf(ann, `type=DirectMessage,PostCommented&${query}`))[0].type;
    expect([await first(''), await first('sortBy=createdAt')]).to.deep.equal([
      'DirectMessage',
      'PostCommented',
    ]);
  });

  it('tells subscribers of comments, which commenting turns on', async () => {
    const [ann, bob, cat, dan] = await service.members('ann', 'bob', 'cat', 'dan');
    const post = await write(ann);
    const subscription = `/api/Post/${post.id}/subscription`;
    const counts = async () => {
      await comment(dan, post);
      return Promise.all([ann, bob, cat].map(async (member) => (await toldBy(dan, member)).length));
    };
    await comment(bob, post);
    await dataOf(cat.post(subscription));
    expect(await counts()).to.deep.equal([1, 1, 1]);
    for (const member of [ann, bob]) await dataOf(member.delete(subscription));
    expect(await counts()).to.deep.equal([1, 1, 2]);
    await comment(bob, post);
    expect((await read(bob, post)).isSubscribed).to.equal(true);
    expect(await counts()).to.deep.equal([1, 2, 3]);
  });

  it('tells the first subscriber of a long thread too, and again once they have read it', async () => {
    const [ann, bob, dan] = await service.members('ann', 'bob', 'dan');
    const post = await write(ann);
    await dataOf(bob.post(`/api/Post/${post.id}/subscription`));
    const others = await crowd(service, 200);
    await Promise.all(others.map(({ id }) => setSubscribed(newCommand(service.services, id), post.id, true)));
    const count = async () => {
      await comment(dan, post);
      return (await toldBy(dan, bob)).length;
    };
    expect([await count(), await count()]).to.deep.equal([1, 1]);
    await dataOf(bob.put('/api/notification/mark-all-read'));
    expect(await count()).to.equal(2);
  });
});
