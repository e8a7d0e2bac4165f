import { expect } from 'chai';
import { befriend, comment, feed, idsOf, like, notificationsOf, write } from './support/actions.ts';
import { dataOf, statusOf } from './support/client.ts';
import { connect } from './support/hubs.ts';
import { useService } from './support/service.ts';

for (const eventStoreDb of [false, true]) {
  describe(`the main job, with the log in ${eventStoreDb ? 'EventStoreDB' : 'Postgres'}`, () => {
    const live = eventStoreDb && process.env.EVENTSTORE_TEST_URL;
    const kith = live ? useService({ EVENTSTORE_URL: live }) : useService({}, { eventStoreDb });

    it('takes two members from signing up to a live notification, and keeps it all over a restart', async () => {
      const [author, friend] = await kith.members('author', 'friend');
      await befriend(author, friend);
      const hub = await connect(author);
      const post = await write(author, `Hello @${friend.username} #first`, { visibility: 'Friends' });
      const deleted = await write(author, 'Soon gone');
      await comment(friend, deleted);
      expect(await statusOf(author.delete(`/api/Post/${deleted.id}`))).to.equal(204);

      expect(idsOf(await feed(friend))).to.deep.equal([post.id]);
      await like(friend, post);
      const told = await hub.heard('ReceiveNotification', ({ type }) => type === 'PostLiked');
      expect(told).to.include({ senderId: friend.id, actionData: JSON.stringify({ postId: post.id }) });

      await kith.settled();
      await kith.restart();

      const [again] = await feed(await kith.logIn(friend));
      expect(again).to.deep.include({ caption: post.caption, hashtags: ['first'], userReaction: 'Like' });
      expect(idsOf(await notificationsOf(author))).to.include(told.id);
      expect(await dataOf(author.get('/api/Authentication/me'))).to.include({
        friendsCount: 1,
        postsCount: 1,
      });
    });
  });
}
