import { expect } from 'chai';
import fc from 'fast-check';
import { fold, indexTerms, queryTerms, typoKeys } from '../../src/domain/search/text.ts';

describe('search text', () => {
  for (const [typed, plain] of [
    ['Crème BRÛLÉE', 'creme brulee'],
    ['ｔｅｓｔ ﬁn 𝐁𝐨𝐥𝐝', 'test fin bold'],
    ['Straße Łódź Øre İzmir ılık', 'strasse lodz ore izmir ilik'],
    ['ΟΔΌΣ', 'οδοσ'],
    ['مُحَمَّد שָׁלוֹם', 'محمد שלום'],
    ['ｶﾞｲﾄﾞ', 'ガイド'],
    ['co\u00adoperate', 'cooperate'],
  ]) {
    it(`folds ${typed}`, () => expect(fold(typed)).to.equal(plain));
  }

  it('keeps the marks that spell a word', () => {
    expect(queryTerms('हिन्दी, काम कम')).to.deep.equal(['हिन्दी', 'काम', 'कम']);
  });

  it('parts scripts that touch', () => {
    expect(queryTerms('iPhoneを買う🎉')).to.deep.equal(['iphone', 'を買', '買う', '🎉']);
  });

  it('splits ASCII alone as it does beside other text', () => {
    const ascii = fc
      .string({ unit: 'binary-ascii', maxLength: 200 })
      .map((text) => `${text} ${'X'.repeat(70)}`);
    const alike = fc.property(ascii, (text) => {
      expect([...indexTerms(text), 'e']).to.deep.equal(indexTerms(`${text} é`));
    });
    fc.assert(alike, { seed: 1 });
  });

  it('finds any stretch of a text without spaces', () => {
    const characters = fc.array(fc.constantFrom(...'東京すしラーメンภาษาไทย한국'), { maxLength: 6 });
    const found = fc.property(characters, characters, characters, (before, part, after) => {
      const text = [...before, ...part, ...after].join('');
      expect(indexTerms(text)).to.include.members(queryTerms(part.join('')));
    });
    fc.assert(found, { seed: 1 });
  });

  it('pairs a word with one slip, and not with two', () => {
    const isNear = (typed) => typoKeys(typed).some((key) => typoKeys('martha').includes(key));
    expect(['marhta', 'marta', 'marthha', 'martga', 'mrata'].filter(isNear)).to.deep.equal([
      'marhta',
      'marta',
      'marthha',
      'martga',
    ]);
  });
});
