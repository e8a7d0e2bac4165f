import { expect } from 'chai';
import { block, comment, idsOf, write } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { useService } from '../support/service.ts';

const at = ({ id }, rest = '') => `/api/Comment/${id}${rest}`;
const thread = async (member, post, query = '') =>
  (await member.get(`/api/Comment/post/${post.id}?${query}`)).body;
const countOn = async (member, post) => (await dataOf(member.get(`/api/Post/${post.id}`))).commentsCount;

describe('comments', () => {
  const kith = useService();
  let host, guest, other, post;
  before(async () => {
    [host, guest, other] = await kith.members('host', 'guest', 'other');
  });
  beforeEach(async () => {
    post = await write(host);
  });

  it('are listed apart from their replies, and counted with them', async () => {
    const content = ` @${other.username} <i>שלום</i> `;
    const { status, data } = await guest.post('/api/Comment', {
      postId: post.id,
      content,
      parentCommentId: null,
    });
    expect(status).to.equal(201);
    expect(data).to.nested.include({
      postId: post.id,
      content,
      'author.id': guest.id,
      'mentions[0].id': other.id,
      'reactions.total': 0,
    });
    const reply = await comment(host, post, 'Thanks', { parentCommentId: data.id });
    expect((await thread(other, post)).data).to.deep.equal([{ ...data, repliesCount: 1 }]);
    expect(await dataOf(other.get(at(data, '/replies')))).to.deep.equal([reply]);
    expect(await countOn(other, post)).to.equal(2);
  });

  it('count length as people do, and name the field that is wrong', async () => {
    const longest = '👩‍👩‍👧'.repeat(5000);
    const elsewhere = await comment(guest, await write(host), longest);
    for (const wrong of [
      { content: `${longest}a` },
      { content: ' ' },
      { content: '\ud800' },
      { parentCommentId: elsewhere.id },
    ]) {
      const { error } = await guest.post('/api/Comment', { postId: post.id, content: 'Hi', ...wrong });
      expect(error.details).to.have.keys(Object.keys(wrong));
    }
  });

  it("are edited by their author, and deleted by them or the post's", async () => {
    const [one, two] = [await comment(guest, post), await comment(guest, post)];
    expect(await statusOf(host.put(at(one), { content: 'Mine' }))).to.equal(403);
    expect(await dataOf(guest.put(at(one), { content: 'Better' }))).to.include({ content: 'Better' });
    expect(await statusOf(other.delete(at(one)))).to.equal(403);
    expect([await statusOf(guest.delete(at(one))), await statusOf(host.delete(at(two)))]).to.deep.equal([
      204, 204,
    ]);
    expect(await statusOf(guest.put(at(one), { content: 'Back' }))).to.equal(404);
  });

  it('leave their replies standing, even those that race the deletion', async () => {
    const parent = await comment(guest, post);
    const reply = await comment(other, post, 'Hi', { parentCommentId: parent.id });
    const answer = () =>
      other.post('/api/Comment', { postId: post.id, content: 'Late', parentCommentId: parent.id });
    const answers = await Promise.all([answer(), guest.delete(at(parent)), answer()]);
    const standing = [reply, ...answers.flatMap(({ data }) => data ?? [])];
    await kith.settled();
    expect(idsOf(await dataOf(host.get(`${at(parent)}/replies`)))).to.have.members(idsOf(standing));
    expect(await statusOf(other.get(at(parent)))).to.equal(404);
    expect(await countOn(host, post)).to.equal(standing.length);
  });

  it('page by cursor in either order, undisturbed by new ones', async () => {
    const [one, two, three] = [
      await comment(guest, post),
      await comment(guest, post),
      await comment(guest, post),
    ];
    const newest = await thread(host, post, 'limit=2');
    const oldest = await thread(host, post, 'limit=2&sortOrder=asc');
    const four = await comment(guest, post);
    const older = await thread(host, post, `limit=2&cursor=${newest.pagination.nextCursor}`);
    const newer = await thread(host, post, `limit=2&sortOrder=asc&cursor=${oldest.pagination.nextCursor}`);
    expect(idsOf([...newest.data, ...older.data])).to.deep.equal(idsOf([three, two, one]));
    expect(idsOf([...oldest.data, ...newer.data])).to.deep.equal(idsOf([one, two, three, four]));
    expect(older.pagination).to.include({ nextCursor: null, hasNext: false, hasPrevious: true });
  });

  it('are hidden across a block, and with their post', async () => {
    const blocker = await kith.member('blocker');
    const [shown, hidden] = [await comment(guest, post), await comment(blocker, post)];
    await block(blocker, other);
    expect(await thread(other, post, 'limit=1')).to.nested.include({
      'data[0].id': shown.id,
      'pagination.total': 1,
    });
    await dataOf(host.put(`/api/Post/${post.id}`, { visibility: 'OnlyMe' }));
    for (const rest of ['', '/replies', '/reactions'])
      expect(await statusOf(blocker.get(at(hidden, rest)))).to.equal(404);
  });
});
