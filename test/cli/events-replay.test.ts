import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { expect } from 'chai';
import { loadReducer, replay, resultAsJson } from '../../src/cli/events/replay.ts';
import { DAY, HOUR } from '../../src/platform/clock.ts';
import { befriend, block, write } from '../support/actions.ts';
import { runCli } from '../support/cli.ts';
import { dataOf } from '../support/client.ts';
import { rejection } from '../support/eventually.ts';
import { scratchFolder } from '../support/postgres.ts';
import { useService } from '../support/service.ts';

describe('the example reducers', () => {
  const kith = useService();
  let monday;

  const ask = (member, other) => dataOf(member.post('/api/Friendship/send-request', { toUserId: other.id }));
  const answer = (member, verb, { friendshipId }) =>
    dataOf(member.post(`/api/Friendship/${verb}-request`, { friendshipId }));

  before(async () => {
    const today = kith.clock.now();
    monday = new Date(today.getTime() - (today.getTime() % DAY) + (8 - today.getUTCDay()) * DAY);
    kith.clock.advance(monday - today + HOUR);

    const [a, b, c, d] = await kith.members('a', 'b', 'c', 'd');
    await befriend(a, b);
    const [slow, slower, unwanted] = [await ask(a, c), await ask(a, d), await ask(b, c)];
    await ask(b, d);
    await ask(c, d);
    await answer(c, 'decline', unwanted);
    await block(d, b);
    kith.clock.advance(6 * HOUR);
    await answer(c, 'accept', slow);
    kith.clock.advance(6 * DAY);
    await answer(d, 'accept', slower);

    kith.clock.advance(DAY);
    await kith.logIn(a);
    await write(b, `Being told of this is not being active, @${c.username}`);
    const [e] = await kith.members('e', 'f');
    await kith.settled();

    kith.clock.advance(7 * DAY);
    await write(d);
    await write(d);
    await write(e);
  });

  async function resultOf(example) {
    const file = resolve(`examples/${example}.mjs`);
    const { stdout, stderr, code } = await runCli(['events', 'replay', file], { env: kith.env });
    expect(code, stderr).to.equal(0);
    return JSON.parse(stdout);
  }

  it('count who came back in each week', async () => {
    const week = (weeks) => new Date(monday.getTime() + weeks * 7 * DAY).toISOString().slice(0, 10);
    expect(await resultOf('weekly-retention')).to.deep.equal([
      { week: week(0), members: 4, active: [4, 2, 1], percent: [100, 50, 25] },
      { week: week(1), members: 2, active: [2, 1], percent: [100, 50] },
    ]);
  });

  it('say what became of friend requests', async () => {
    expect(await resultOf('friend-request-acceptance')).to.deep.equal({
      sent: 6,
      accepted: 3,
      declined: 1,
      cancelled: 1,
      pending: 1,
      percentAccepted: 50,
      medianHoursToAccept: 6,
    });
  });
});

describe("an analyst's own reducer", () => {
  const batches = [[{ type: 'PostCreated', position: '4' }], [], [{ type: 'PostDeleted', position: '9' }]];

  async function run(source) {
    const file = join(await scratchFolder(), 'my reducer.mjs');
    await writeFile(file, source);
    return replay(batches, await loadReducer(file));
  }
  const faultOf = async (source) => (await rejection(run(source))).message;

  it('may be async, have no result, and keep maps, sets and bigints', async () => {
    const state = await run(`export default {
      initial: new Map(),
      reduce: async (seen, { type, position }) => seen.set(type, new Set([BigInt(position)])),
    }`);
    expect(JSON.parse(resultAsJson(state))).to.deep.equal({ PostCreated: ['4'], PostDeleted: ['9'] });
  });

  it('is told what is wrong with it, and where', async () => {
    expect((await rejection(loadReducer('nowhere.mjs'))).message).to.include('no file nowhere.mjs');
    expect(await faultOf('export default {')).to.include('Could not load');
    expect(await faultOf('export const initial = 0')).to.include('must have the default export');
    expect(await faultOf('export default { initial: 0, reduce() {} }')).to.include(
      'returned nothing for PostCreated',
    );
    expect(await faultOf('export default { initial: 0, reduce: (n, event) => event.data.x }')).to.match(
      /reduce failed on PostCreated at position 4.*\n.*reducer\.mjs:1/,
    );
  });
});
