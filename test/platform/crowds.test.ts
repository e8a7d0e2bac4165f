import { expect } from 'chai';
import { Workload } from '../../src/platform/http/overload.ts';

describe('a crowd of requests', () => {
  it('runs a few at a time and in order, also after failures, while others pass', async () => {
    const workload = new Workload();
    const started = [];
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const crowd = Array.from({ length: 100 }, (_, number) =>
      workload.inQueue('one post', async () => {
        started.push(number);
        await released;
        if (number % 2) throw new Error('Refused');
      }),
    );
    expect(await workload.inQueue('a bystander', async () => started.length)).to.be.within(2, 16);
    release();
    await Promise.allSettled(crowd);
    expect(started).to.eql([...crowd.keys()]);
  });
});
