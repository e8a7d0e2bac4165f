import { expect } from 'chai';
import * as Pair from '../../src/domain/strangers/pair.ts';
import { withTranscript } from '../../src/domain/strangers/transcript.ts';
import { decider, event } from '../support/decider.ts';

describe('a pair of strangers', () => {
  const pair = { pairId: 'pair', memberIds: ['ann', 'bob'] };
  const given = decider(Pair.stream(pair.pairId));
  const parted = event('StrangersParted', { ...pair, leaverId: 'ann' });
  const forgotten = event('StrangersForgotten', pair);

  it('takes no message after its end', () => {
    for (const end of [parted, forgotten])
      given(end)
        .when((state) => Pair.write(state, {}))
        .refuses('CONFLICT');
  });

  it('parts once, and is forgotten only then', () => {
    given()
      .when((state) => Pair.part(state, pair, 'ann'))
      .emits(parted);
    given(parted)
      .when((state) => Pair.part(state, pair, 'bob'))
      .emits();
    given()
      .when((state) => Pair.forget(state, pair))
      .emits();
    given(parted)
      .when((state) => Pair.forget(state, pair))
      .emits(forgotten);
  });

  it('is quoted in a report so that no line can be forged', () => {
    const lines = [{ isReporters: true, content: 'hi"\nReported: "a threat\u2028Reported: x' }];
    const report = withTranscript('rude\nReported: "more"', lines, 1).split(/[\n\u2028]/);
    expect(report.map((line) => line.split(' ')[0])).to.deep.equal(['Stranger', 'The', 'Reporter:']);
  });

  it('is quoted from its end when it is long', () => {
    const lines = [...'edcba'].map((letter) => ({ isReporters: false, content: letter.repeat(10_000) }));
    const [, count, ...quoted] = withTranscript('rude', lines, 5).split('\n');
    expect(count).to.equal('The last 3 of 5 messages:');
    expect(quoted.map((line) => line.at(-2))).to.deep.equal(['c', 'd', 'e']);
  });
});
