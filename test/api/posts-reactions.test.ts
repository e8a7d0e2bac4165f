import { expect } from 'chai';
import { block, comment, write } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { useService } from '../support/service.ts';

const NONE = { like: 0, love: 0, haha: 0, wow: 0, sad: 0, angry: 0, total: 0 };
const TYPES = ['Like', 'Love', 'Haha', 'Wow', 'Sad', 'Angry'];

describe('reactions', () => {
  const kith = useService();

  const items = {
    post: async (author) => `/api/Post/${(await write(author)).id}`,
    comment: async (author) => `/api/Comment/${(await comment(author, await write(author))).id}`,
  };

  for (const [kind, make] of Object.entries(items)) {
    it(`to a ${kind} are one for each member, the new replacing the old`, async () => {
      const [author, fan] = await kith.members('author', 'fan');
      const item = await make(author);
      const statuses = [];
      for (const type of ['like', 'Like', 'LOVE', 'Meh'])
        statuses.push(await statusOf(fan.post(`${item}/reactions`, { type })));
      expect(statuses).to.deep.equal([201, 200, 200, 400]);
      expect(await dataOf(fan.get(item))).to.deep.include({
        reactions: { ...NONE, love: 1, total: 1 },
        userReaction: 'Love',
      });
      expect(await dataOf(author.get(item))).to.include({ userReaction: null });
      expect((await dataOf(author.get(`${item}/reactions?type=love`)))[0]).to.include({
        userId: fan.id,
        type: 'Love',
      });
      expect(await dataOf(author.get(`${item}/reactions?type=like`))).to.deep.equal([]);

      for (const _ of [1, 2]) expect(await statusOf(fan.delete(`${item}/reactions`))).to.equal(204);
      expect(await dataOf(fan.get(item))).to.deep.include({ reactions: NONE, userReaction: null });
    });

    it(`to a ${kind} are counted as they are listed, after racing each other and a block`, async () => {
      const [author, bystander, ...fans] = await kith.members('author', 'bystander', 'one', 'two', 'three');
      const item = await make(author);
      const address = `${item}/reactions`;
      await dataOf(bystander.post(address, { type: 'Wow' }));
      const churn = (fan) => TYPES.flatMap((type) => [fan.delete(address), fan.post(address, { type })]);
      await Promise.all([...fans.flatMap(churn), block(author, fans[0])]);

      const listed = await dataOf(bystander.get(address));
      const counts = { ...NONE, total: listed.length };
      for (const { type } of listed) counts[type.toLowerCase()]++;
      expect((await dataOf(bystander.get(item))).reactions).to.deep.equal(counts);
    });
  }

  it('do not name a member across a block', async () => {
    const [author, fan, viewer] = await kith.members('author', 'fan', 'viewer');
    const address = `${await items.post(author)}/reactions`;
    await Promise.all([dataOf(fan.post(address, { type: 'Like' })), block(fan, viewer)]);
    expect((await viewer.get(address)).body).to.deep.nested.include({ data: [], 'pagination.total': 0 });
  });
});
