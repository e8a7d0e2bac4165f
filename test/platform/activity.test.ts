import { expect } from 'chai';
import sinon from 'sinon';
import { Activity } from '../../src/platform/concurrency/activity.ts';

describe('a pause between polls', () => {
  afterEach(() => sinon.restore());

  it('is short in a busy process, and in an idle one lasts until something happens', async () => {
    const now = sinon.stub(performance, 'now').returns(0);
    const activity = new Activity();
    const { signal } = new AbortController();
    await activity.pause(0, signal, 1e9);

    now.returns(60_000);
    const ended = sinon.spy();
    const idle = activity.pause(0, signal, 1e9).then(ended);
    await activity.pause(0, signal, 5);
    expect(ended.called).to.equal(false);
    activity.note();
    await idle;
    expect(activity.isIdle).to.equal(false);
  });
});
