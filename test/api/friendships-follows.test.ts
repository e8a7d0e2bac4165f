import { randomUUID } from 'node:crypto';
import { expect } from 'chai';
import { befriend, block, follow, idsOf } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { useService } from '../support/service.ts';

const side = (viewer, member, name) => dataOf(viewer.get(`/api/Follow/${member.id}/${name}`));

describe('follows', () => {
  const kith = useService();

  it('go one way, and count once', async () => {
    const [fan, star] = await kith.members('fan', 'star');
    const address = `/api/Follow/${star.id}`;
    expect([await statusOf(fan.post(address)), await statusOf(fan.post(address))]).to.deep.equal([201, 200]);
    expect(idsOf((await side(star, star, 'followers')).items)).to.deep.equal([fan.id]);
    expect(idsOf((await side(star, fan, 'following')).items)).to.deep.equal([star.id]);
    expect(await dataOf(fan.get(`/api/Friendship/relationship-status?userId2=${star.id}`))).to.include({
      status: 'None',
      isFollowing: true,
      isFollowedBy: false,
    });

    expect([await statusOf(fan.delete(address)), await statusOf(fan.delete(address))]).to.deep.equal([
      204, 204,
    ]);
    expect(await side(star, star, 'followers')).to.include({ totalCount: 0 });
  });

  it('refuse oneself, nobody and malformed ids', async () => {
    const fan = await kith.member('fan');
    const statuses = [fan.id, randomUUID(), 'x'].map((id) => statusOf(fan.post(`/api/Follow/${id}`)));
    expect(await Promise.all(statuses)).to.deep.equal([400, 404, 400]);
  });

  it("list an email only for the viewer's friends, and nobody across a block", async () => {
    const [viewer, star, friend, stranger, blocker] = await kith.members(
      'viewer',
      'star',
      'friend',
      'stranger',
      'blocker',
    );
    await Promise.all([befriend(viewer, friend), befriend(star, stranger), block(blocker, viewer)]);
    for (const fan of [friend, stranger, blocker]) await follow(fan, star);

    const { items, totalCount } = await side(viewer, star, 'followers');
    expect(items.map(({ id, email }) => [id, email])).to.deep.equal([
      [stranger.id, null],
      [friend.id, friend.email],
    ]);
    expect(items[0]).to.include({ lastActiveAt: null, isActive: false });
    expect(totalCount).to.equal(2);
    expect(await dataOf(viewer.get(`/api/Authentication/user/${star.id}`))).to.include({ followersCount: 2 });
  });
});
