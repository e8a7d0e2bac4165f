import { expect } from 'chai';
import { write } from '../support/actions.ts';
import { SERVER_KIND } from '../support/eventstoredb/index.ts';
import { eventually } from '../support/eventually.ts';
import { useService } from '../support/service.ts';

describe(`a cluster of three nodes, with TLS and a login (${SERVER_KIND})`, function () {
  this.timeout(120_000);
  const kith = useService({}, { eventStoreDb: { size: 3, secure: true } });
  let members;
  before(async () => {
    members = await kith.members('ann', 'bob', 'cat', 'dan');
  });

  /** Four members post throughout, and `write` throws unless a post is answered as created. */
  async function expectNoOneToNotice(fault) {
    const start = await kith.services.store.head();
    const answered = [];
    let enough = Number.POSITIVE_INFINITY;
    const posting = Promise.all(
      members.map(async (member) => {
        while (answered.length < enough) answered.push((await write(member)).id);
      }),
    );
    const disturbing = (async () => {
      await eventually(() => expect(answered.length).to.be.above(8));
      const leader = await kith.eventStoreDb.leader();
      await fault(leader);
      await kith.eventStoreDb.leader();
      enough = answered.length + 20;
      return leader;
    })();
    const [leader] = await Promise.all([disturbing, posting]).finally(() => {
      enough = 0;
    });

    const stored = (await kith.services.store.readAll(start, 100_000)).filter(
      ({ type }) => type === 'PostCreated',
    );
    expect(stored.map(({ data }) => data.postId).sort()).to.deep.equal(answered.sort());
    return leader;
  }

  it('takes every post once when the leader resigns', async () => {
    await expectNoOneToNotice((leader) => leader.resign());
  });

  it('takes every post once when the leader is killed', async () => {
    const killed = await expectNoOneToNotice((leader) => leader.goDown());
    await killed.comeBack();
  });

  it('takes every post once when the leader falls silent, and starts while it still is', async () => {
    await expectNoOneToNotice((leader) => leader.stall());
    await kith.restart();
    await write(members[0]);
  });
});
