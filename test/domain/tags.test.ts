import { expect } from 'chai';
import { hashtagsIn, mentionsIn } from '../../src/domain/posts/tags.ts';

describe('hashtags', () => {
  for (const [what, text, tags] of [
    ['keep their combining marks', '#हिन्दी #ภาษาไทย', ['हिन्दी', 'ภาษาไทย']],
    ['are one in any case or width', '#Test #ｔｅｓｔ ＃TEST', ['Test']],
    ['are one however an accent is encoded', '#caf\u00e9 #cafe\u0301', ['caf\u00e9']],
    ['end at punctuation', '(#one), #two! #三。', ['one', 'two', '三']],
    ['are not numbers or parts of words', 'We are #1 in C# and a#b', []],
    [
      'are not parts of addresses',
      'https://example.com/#one example.com/#two http://localhost:3000/#three #four',
      ['four'],
    ],
    ['may follow an address in text without spaces', 'https://example.com/a。#寿司', ['寿司']],
    [
      'are found beside the longest word that a caption can hold',
      `#a x.y ${`e${'\u0301'.repeat(22)}`.repeat(4900)}`,
      ['a'],
    ],
    ['are not endless', `#${'a'.repeat(201)} #short`, ['short']],
  ]) {
    it(what, () => expect(hashtagsIn(text, 30)).to.deep.equal(tags));
  }

  it('stop at the limit, which repeats do not use up', () => {
    expect(hashtagsIn('#a #A #b #c', 2)).to.deep.equal(['a', 'b']);
  });
});

describe('mentions', () => {
  for (const [what, text, usernames] of [
    ['are one in any case', '@Ann_1, (@ann_1) and @bob.', ['ann_1', 'bob']],
    ['are found in text without spaces', 'こんにちは＠annさん', ['ann']],
    ['may be parted by a slash', '@ann/@bob and @cat/dog', ['ann', 'bob', 'cat']],
    [
      'are not parts of addresses',
      'ann@example.com https://example.com/@bob example.com/@cat http://wiki/@dan',
      [],
    ],
    ['are not the start of a longer name', `@${'a'.repeat(21)}`, []],
  ]) {
    it(what, () => expect(mentionsIn(text, 50)).to.deep.equal(usernames));
  }

  it('stop at the limit, which repeats do not use up', () => {
    expect(mentionsIn('@ann @ANN @bob @cat', 2)).to.deep.equal(['ann', 'bob']);
  });
});
