import { expect } from 'chai';
import { comment, like, write } from '../support/actions.ts';
import { dataOf } from '../support/client.ts';
import { useService } from '../support/service.ts';

describe('searching the log for an id', () => {
  const kith = useService();

  it('gives every event that names it, in order and in pages, and no other', async () => {
    const [admin, ann, bob] = [await kith.staff('Admin'), ...(await kith.members('ann', 'bob'))];
    const post = await write(ann);
    await write(bob, `Personal text is not indexed: ${post.id}`);
    await comment(bob, post);
    await like(bob, post);
    const { headers } = await ann.put(`/api/Post/${post.id}`, { caption: 'Edited' });
    await kith.settled();

    async function search(query) {
      const found = [];
      for (let page = { hasNext: true, nextAfter: '' }; page.hasNext; found.push(...page.items)) {
        page = await dataOf(admin.get(`/api/admin/events?pageSize=2&after=${page.nextAfter}&${query}`));
      }
      return found;
    }
    const all = await search('');
    for (const id of [post.id, bob.id, headers.get('x-request-id')]) {
      const naming = all.filter((event) => JSON.stringify(event).includes(id));
      expect(naming).to.not.deep.equal([]);
      expect(await search(`about=${id.toUpperCase()}`)).to.deep.equal(naming);
    }
    const typesOf = async (query) => (await search(`about=${post.id}&${query}`)).map(({ type }) => type);
    expect(await typesOf('type=CommentAdded')).to.deep.equal(['CommentAdded']);
    expect(await typesOf('stream=post-*')).to.deep.equal(['PostCreated', 'PostEdited']);
  });
});
