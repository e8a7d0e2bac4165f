import { expect } from 'chai';
import { useService } from '../support/service.ts';
import { kithProjections, littleWorld } from './support.ts';

describe('kith projections', () => {
  const kith = useService();
  const run = (...args) => kithProjections(kith, ...args);
  before(() => littleWorld(kith));

  it('shows a damaged row and fails, until the projection is rebuilt', async () => {
    await kith.sql(`update posts set caption = 'Damaged'`);
    const damaged = await run('verify', '--all');
    expect(damaged.code).to.equal(1);
    expect(damaged.stdout).to.include('posts: 1 changed').and.include('{"caption":"Damaged"}');
    expect(damaged.stderr).to.include('kith projections rebuild content');

    expect((await run('rebuild', 'content')).stdout).to.match(/^Rebuilt content from \d+ events/);
    const mended = await run('verify', '--json');
    expect([mended.code, JSON.parse(mended.stdout).ok]).to.deep.equal([0, true]);
  });

  it('reports its status, and takes a snapshot', async () => {
    const [status, taken] = await Promise.all([
      run('status', '--json'),
      run('snapshot', '--at', '2999-01-01 12:30', '--schema', 'later', '--json'),
    ]);
    expect(JSON.parse(status.stdout).tracks[0]).to.include({ name: 'core', state: 'current' });
    expect(JSON.parse(taken.stdout)).to.include({ schema: 'later', at: '2999-01-01T12:30:00.000Z' });
    expect(await kith.sql('select from later.posts')).to.have.length(1);
  });

  it('lists the projections when it does not know a name', async () => {
    const { code, stderr } = await run('rebuild', 'contnet');
    expect(code).to.equal(1);
    expect(stderr).to.match(/no projection "contnet".*content/);
  });
});
