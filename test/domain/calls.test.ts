import { expect } from 'chai';
import * as Call from '../../src/domain/calls/call.ts';
import { afterEveryStep, decider, event } from '../support/decider.ts';

describe('a call', () => {
  const callId = 'call';
  const early = new Date('2030-01-01T00:00:10.000Z');
  const ringsUntil = '2030-01-01T00:00:45.000Z';
  const lastsUntil = '2030-01-01T04:00:45.000Z';
  const placed = { callId, callerId: 'ann', ringsUntil, lastsUntil };
  const direct = decider(Call.stream({ ...placed, calleeIds: ['bob'] }));
  const groupStream = Call.stream({ ...placed, calleeIds: ['bob', 'cat'] });
  const group = decider(groupStream);

  const by =
    (decide, memberId, now = early) =>
    (state) =>
      decide(state, memberId, new Date(now));
  const accepted = (memberId, isFirst) => event('CallAccepted', { callId, memberId, isFirst });
  const declined = (memberId) => event('CallDeclined', { callId, memberId });
  const missed = (...memberIds) => event('CallMissed', { callId, callerId: 'ann', memberIds });
  const ended = (status, memberIds, endedAt = early.toISOString()) =>
    event('CallEnded', { callId, status, memberIds, endedAt });

  it('rings only those who are free', () => {
    const [{ data }] = Call.start(placed, ['bob', 'cat'], ['cat']);
    expect(data).to.deep.include({ calleeIds: ['bob'], busyIds: ['cat'] });
    expect(() => Call.start(placed, ['bob'], ['ann'])).to.throw('under way');
  });

  it('can be answered until its deadline, and not at it', () => {
    direct()
      .when(by(Call.accept, 'bob', Date.parse(ringsUntil) - 1))
      .emits(accepted('bob', true));
    direct()
      .when(by(Call.accept, 'bob', ringsUntil))
      .refuses('CONFLICT');
    direct().when(by(Call.accept, 'ann')).refuses('FORBIDDEN');
  });

  it('ends at the deadline, however late that is recorded', () => {
    direct()
      .when(by(Call.hangUp, 'ann', lastsUntil))
      .emits(missed('bob'), ended('Missed', ['ann'], ringsUntil));
    direct(accepted('bob', true))
      .when((state) => Call.lapse(state, new Date('2031-01-01')))
      .emits(ended('Ended', ['ann', 'bob'], lastsUntil));
  });

  it('is declined once everyone has declined', () => {
    group().when(by(Call.decline, 'bob')).emits(declined('bob'));
    group(declined('bob'))
      .when(by(Call.decline, 'cat'))
      .emits(declined('cat'), ended('Declined', ['ann']));
    group(accepted('bob', true)).when(by(Call.decline, 'cat')).emits(declined('cat'));
  });

  it('goes on without its caller, unless they are cut off', () => {
    const full = group(accepted('bob', true), accepted('cat', false));
    full.when(by(Call.hangUp, 'ann')).emits(event('CallLeft', { callId, memberId: 'ann' }));
    full.when(by(Call.cutOff, 'ann')).emits(ended('Ended', ['ann', 'bob', 'cat']));
  });

  it('keeps its caller when a block divides it', () => {
    const blocks = (blockerId, otherId) => (state) => Call.separate(state, blockerId, otherId, early);
    group().when(blocks('ann', 'bob')).emits(declined('bob'));
    group().when(blocks('cat', 'bob')).emits(declined('cat'));
    group().when(blocks('ann', 'outsider')).emits();
  });

  it('holds members only while it is open, and always has a deadline then', () => {
    const decisions = [Call.accept, Call.decline, Call.hangUp, Call.cutOff].flatMap((decide) =>
      ['ann', 'bob', 'cat'].flatMap((id) => [by(decide, id), by(decide, id, ringsUntil)]),
    );
    afterEveryStep(groupStream, decisions, (state) => {
      const { status, ringing, joined } = state;
      if (status === 'Active') expect(joined.length).to.be.at.least(2);
      else if (status === 'Ringing') expect([joined.length, ringing.length > 0]).to.deep.equal([1, true]);
      else expect([...ringing, ...joined]).to.deep.equal([]);
      expect(Call.nextDeadline(state) !== undefined).to.equal(status === 'Active' || status === 'Ringing');
    });
  });
});
