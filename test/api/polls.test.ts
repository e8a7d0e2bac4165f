import { expect } from 'chai';
import { decode } from '../../src/eventstore/codec.ts';
import { HOUR } from '../../src/platform/clock.ts';
import { block, write } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { formOf } from '../support/media.ts';
import { closeAccount } from '../support/members.ts';
import { marker, useService } from '../support/service.ts';

describe('polls', () => {
  const kith = useService({ ContentModeration__RejectWords: 'casino' });
  const ask = (member, poll, fields) =>
    write(member, 'Which?', { poll: { options: ['Tea', 'Coffee', 'Water'], ...poll }, ...fields });
  const vote = (member, post, ...choices) => member.post(`/api/Post/${post.id}/votes`, { choices });
  const pollOf = async (member, post) => (await dataOf(member.get(`/api/Post/${post.id}`))).poll;
  const votesOf = ({ options }) => options.map(({ votes }) => votes);

  it('count votes that race, change and are taken back, and show each member only their own', async () => {
    const [ann, bob, cat] = await kith.members('ann', 'bob', 'cat');
    const post = await ask(ann, { isMultiple: true });
    await Promise.all([vote(ann, post, 0), vote(bob, post, 0, 1), vote(cat, post, 2)].map(dataOf));
    await dataOf(vote(cat, post));
    const poll = await dataOf(vote(ann, post, 1));
    expect([votesOf(poll), poll.votersCount, poll.myVotes]).to.deep.equal([[1, 2, 0], 2, [1]]);
    expect((await pollOf(kith.anonymous, post)).myVotes).to.deep.equal([]);

    await closeAccount(kith, bob);
    const after = await pollOf(cat, post);
    expect([votesOf(after), after.votersCount]).to.deep.equal([[0, 1, 0], 1]);
  });

  it('let a vote be taken back across a block', async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const post = await ask(ann);
    await dataOf(vote(bob, post, 1));
    await block(ann, bob);
    expect(await statusOf(bob.delete(`/api/Post/${post.id}/votes`))).to.equal(204);
    expect(await statusOf(bob.delete(`/api/Post/${post.id}/votes`))).to.equal(404);
    expect((await pollOf(ann, post)).votersCount).to.equal(0);
  });

  it('come in a form too, close on time, and are hidden with their post', async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const closesAt = new Date(kith.clock.now().getTime() + HOUR).toISOString();
    const form = formOf(['caption', 'Which?'], ['poll', JSON.stringify({ Options: ['A', 'B'], closesAt })]);
    const post = await dataOf(ann.post(`/api/Post/users/${ann.id}`, form));
    expect(post.poll).to.include({ closesAt, isClosed: false });
    kith.clock.advance(HOUR);
    expect(await statusOf(vote(bob, post, 0))).to.equal(409);
    expect(await statusOf(vote(bob, await ask(ann, {}, { visibility: 'OnlyMe' }), 0))).to.equal(404);
  });

  it('refuse bad options, and then leave no post', async () => {
    const ann = await kith.member();
    for (const poll of [
      { options: ['A'] },
      { options: ['A', 'a'] },
      { options: ['A', ' '] },
      { options: ['A', 'casino'] },
      { options: ['A', 'B'], closesAt: '2001-01-01' },
      'A, B',
    ])
      expect(
        await statusOf(ann.post(`/api/Post/users/${ann.id}`, { caption: 'Which?', poll })),
        JSON.stringify(poll),
      ).to.equal(400);
    expect(await dataOf(ann.get(`/api/Post/users/${ann.id}/posts`))).to.deep.equal([]);
  });

  it('are shown to moderators with their post, and erased with it', async () => {
    const [[ann, bob], admin, word] = [await kith.members('ann', 'bob'), await kith.staff(), marker()];
    const post = await ask(ann, { options: [word, 'No'] });
    await dataOf(vote(bob, post, 0));
    await dataOf(
      bob.post('/api/Moderation/report', { targetType: 'Post', targetId: post.id, reason: 'Rude' }),
    );
    expect(JSON.stringify(await dataOf(admin.get('/api/Moderation/reports')))).to.include(word);

    await dataOf(ann.delete(`/api/Post/${post.id}`));
    await kith.settled();
    const { store, vault } = kith.services;
    const events = await decode(await store.readStream(`post-${post.id}`), vault.keys);
    expect(JSON.stringify(events.map(({ data }) => data))).not.to.include(word);
    for (const table of ['polls', 'poll_options', 'poll_votes'])
      expect(await kith.sql(`select from kith_read.${table} where post_id = $1`, [post.id])).to.deep.equal(
        [],
      );
  });
});
