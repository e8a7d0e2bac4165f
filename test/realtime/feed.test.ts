import { expect } from 'chai';
import { befriend, block, comment, follow, like, write } from '../support/actions.ts';
import { dataOf } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { groupOf, groupPath } from '../support/groups.ts';
import { connect } from '../support/hubs.ts';
import { useService } from '../support/service.ts';

describe('the feed hub', () => {
  const kith = useService();
  const open = (...members) => Promise.all(members.map((member) => connect(member, '/hubs/feed')));
  const countOn = (hub) => hub.all('NewPosts').reduce((sum, { count }) => sum + count, 0);

  it('tells each reader, in few events, of the new posts that they may see', async () => {
    const [author, friend, follower, muting] = await kith.members('author', 'friend', 'follower', 'muting');
    await Promise.all([befriend(author, friend, muting), follow(follower, author)]);
    await dataOf(muting.post(`/api/Mute/users/${author.id}`, {}));
    const hubs = await open(author, follower, muting, friend);
    const visibilities = ['Public', 'Public', 'Friends', 'Friends', 'Friends', 'OnlyMe'];
    await Promise.all(visibilities.map((visibility) => write(author, 'New', { visibility })));
    await eventually(() => expect(hubs.map(countOn)).to.eql([0, 2, 0, 5]));
    expect(hubs[3].all('NewPosts').length).to.be.below(5);
  });

  it("tells of a group's post when it is approved, poll and all, and of an approved edit only its watchers", async () => {
    const [owner, author, reader] = await kith.members('owner', 'author', 'reader');
    const group = await groupOf(owner, [author, reader], { postsNeedApproval: true });
    const post = await write(author, 'Which?', { groupId: group.id, poll: { options: ['This', 'That'] } });
    const approve = () => dataOf(owner.post(groupPath(group, `/posts/${post.id}/approve`)));
    const [hub] = await open(reader);
    await approve();
    await hub.heard('NewPosts');
    await hub.invoke('WatchPosts', [post.id]);
    await dataOf(author.put(`/api/Post/${post.id}`, { caption: 'Which one?' }));
    await hub.heard('PostChanged', ({ isDeleted }) => isDeleted);
    await approve();
    await hub.heard('PostChanged', ({ caption }) => caption === 'Which one?');
    expect(countOn(hub)).to.equal(1);
  });

  it('answers a watch with how each post stands, and tells of votes', async () => {
    const [author, watcher] = await kith.members('author', 'watcher');
    const post = await write(author, 'Which?', { poll: { options: ['This', 'That'] } });
    const secret = await write(author, 'Secret', { visibility: 'OnlyMe' });
    await like(author, post);
    const [hub] = await open(watcher);
    const [standing, hidden] = await hub.invoke('WatchPosts', [post.id, secret.id]);
    expect(standing).to.nested.include({ postId: post.id, 'reactions.total': 1, 'poll.votersCount': 0 });
    expect(hidden).to.eql({ postId: secret.id, isDeleted: true });
    await dataOf(author.post(`/api/Post/${post.id}/votes`, { choices: [1] }));
    const { poll } = await hub.heard('PostChanged', (change) => change.poll.votersCount === 1);
    expect(poll.myVotes).to.eql([]);
  });

  it('tells watchers of counts, comments, edits and deletion, and nothing from across a block', async () => {
    const [author, watcher, blocked, idle] = await kith.members('author', 'watcher', 'blocked', 'idle');
    const post = await write(author, 'Before', { visibility: 'Public' });
    const secret = await write(author, 'Secret', { visibility: 'OnlyMe' });
    const hubs = await open(watcher, blocked, idle);
    await Promise.all(hubs.map((hub) => hub.invoke('WatchPosts', [post.id, secret.id])));
    const [watching, blockeds, idles] = hubs;
    await Promise.all([idles.invoke('WatchPosts', []), block(author, blocked)]);

    await dataOf(author.delete(`/api/Post/${secret.id}`));
    await Promise.all([like(idle, post), comment(idle, post, 'Live')]);
    expect(await watching.heard('CommentAdded')).to.include({ postId: post.id, content: 'Live' });
    await watching.heard(
      'PostChanged',
      ({ reactions, commentsCount }) => reactions.total === 1 && commentsCount === 1,
    );
    await dataOf(author.put(`/api/Post/${post.id}`, { caption: 'After' }));
    await watching.heard('PostChanged', ({ caption }) => caption === 'After');
    await dataOf(author.delete(`/api/Post/${post.id}`));
    await watching.heard('PostChanged', ({ isDeleted }) => isDeleted);

    expect(JSON.stringify(watching.received)).not.to.include(secret.id);
    expect(idles.received).to.eql([]);
    for (const { argument } of blockeds.received)
      expect(argument).to.eql({ postId: post.id, isDeleted: true });
  });
});
