import { expect } from 'chai';
import * as Vote from '../../src/domain/polls/vote.ts';

describe('a vote', () => {
  const ids = { postId: 'post', memberId: 'ann' };
  const open = { optionCount: 3, isMultiple: true, isClosed: false };
  const cast = (before, wanted, rules) => () => Vote.cast(before, ids, wanted, { ...open, ...rules });

  it('replaces an earlier one, and counts each option once', () => {
    expect(cast([1], [2, 0, 2])()).to.deep.equal([
      { type: 'VoteCast', data: { ...ids, choices: [0, 2], replaces: [1] } },
    ]);
  });

  it('changes nothing when it is repeated, even after the poll has closed', () => {
    expect(cast([0, 2], [2, 0], { isClosed: true })()).to.deep.equal([]);
  });

  it("is held to the poll's rules", () => {
    expect(cast([], [3])).to.throw('from 0 to 2');
    expect(cast([], [0, 1], { isMultiple: false })).to.throw('one choice');
    expect(cast([0], [], { isClosed: true })).to.throw('has closed');
  });
});
