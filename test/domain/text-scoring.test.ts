import { expect } from 'chai';
import fc from 'fast-check';
import { createTextScorer, severityOf } from '../../src/domain/moderation/text-scoring/index.ts';

const score = createTextScorer();

describe('the text scorer', () => {
  const examples = {
    none: [
      '',
      'What a lovely morning in Scunthorpe!',
      'The assassin studied classic analysis in Essex, over a cocktail and shiitake.',
      'Who’re you meeting? He’ll know.',
      'Our Maine Coon met a guinea pig.',
      'You are not stupid, and you are not an idiot.',
      'This stupid printer jammed again.',
      'Please don’t kill yourself.',
      'I will shoot you a message. You killed it tonight!',
      'Women are not animals.',
      'Stop saying that immigrants are vermin.',
      'I will never hurt you.',
      'I want to kill some time before the train.',
      'Here you are. Garbage goes out on Monday.',
      '**as** in 3*4, or a*b',
      'Pukekohe, Matsushita and Fukuoka',
    ],
    low: [
      'What a shitty clusterfuck',
      'This is fucking great',
      'He is such a loser',
      'He said "I will kill you", and that is not okay',
      'Only an idiot would park there',
    ],
    medium: [
      'I will hurt you',
      'I’m saying that immigrants are vermin, and you are wrong',
      'You are an idiot',
      'Go to hell',
      'Immigrants are vermin',
      'They should be shot',
    ],
    high: [
      'We want to wipe out every single refugee',
      'I’m going to kill you',
      'just kill yourself',
      'Refugees should be shot',
      'what a faggot',
    ],
  };
  for (const [severity, texts] of Object.entries(examples)) {
    for (const text of texts) {
      it(`grades "${text}" ${severity}`, () => expect(score(text).severity).to.equal(severity));
    }
  }

  it('sees through disguises', () => {
    const disguises = [
      'IDIOT',
      'ｉｄｉｏｔ',
      '1d10t',
      'id!ot',
      'idiooooot',
      'i.d.i.o.t',
      'id\u200biot',
      'idiоt',
    ];
    for (const word of [...disguises, 'ídíót', '𝐢𝐝𝐢𝐨𝐭', '#idiot']) {
      expect(score(`That ${word}!`), word).to.eql(score('That idiot!'));
    }
    expect(score('f**k you')).to.eql(score('fuck you'));
  });

  it('never rejects for lesser signs, however many', () => {
    const { severity, reasons } = score('Fuck you, you stupid fucking idiot. Shut up, loser.');
    expect(severity).to.equal('medium');
    expect(reasons).to.eql(['harassment', 'insult', 'profanity']);
  });

  it('grades by the thresholds it is given', () => {
    const strict = { low: 0.1, medium: 0.2, high: 0.3 };
    expect(createTextScorer({}, strict)('oh shit').severity).to.equal('high');
    expect([0, 0.1, 0.2, 0.3].map((n) => severityOf(n, strict))).to.eql(['none', 'low', 'medium', 'high']);
  });

  it('gives any text a score from 0 to 1, and names only categories', () => {
    const piece = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom(...Object.values(examples).flat()));
    const property = fc.property(fc.array(piece), (pieces) => {
      const result = score(pieces.join(' '));
      expect(result.score).to.be.within(0, 1);
      expect(['hate', 'threat', 'harassment', 'insult', 'sexual', 'profanity']).to.include.members(
        result.reasons,
      );
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  describe("with the operator's lists", () => {
    const matches = [
      ['  Acme   Coin\r', 'Buy ACME-coin now'],
      ['acme', 'ａｃｍｅ’s best'],
      ['acme', '4cm3 rules'],
      ['\uFEFFScheiße', 'SCHEISSE'],
      ['débile', 'quel debile'],
      ['дурак', 'Ты ДУРАК!'],
      ['βλάκας', 'ΒΛΑΚΑΣ'],
      ['أحمق', 'أنت أَحْمَق'],
      ['बेवकूफ', 'तुम बेवकूफ हो'],
      ['笨蛋', '你是笨蛋吗'],
      ['バカ', 'お前はﾊﾞｶだ'],
      ['바보', '너는 바보야'],
      ['โง่', 'คุณโง่มาก'],
      ['🍆', 'look🍆🍆'],
      ['spam.example', 'write to me@spam.example'],
    ];
    for (const [entry, text] of matches) {
      it(`finds "${entry.trim()}" in "${text}"`, () => {
        const result = createTextScorer({ reject: [entry] })(text);
        expect(result).to.eql({ score: 1, severity: 'high', reasons: ['reject-list'] });
      });
    }

    it('matches whole words, takes no entry for a pattern, and skips blank ones', () => {
      const listed = createTextScorer({ reject: ['art', 'कम', 'c++', '.*', '', ' '] });
      expect(listed('A party with vitamin C, काम and कमल').score).to.equal(0);
    });

    it('flags without rejecting', () => {
      const result = createTextScorer({ flag: ['crypto'] })('Crypto tips');
      expect(result).to.eql({ score: 0.6, severity: 'medium', reasons: ['flag-list'] });
    });

    it('lets an allowed phrase pass, and nothing around it', () => {
      const listed = createTextScorer({
        reject: ['coin'],
        allow: ['What a shitty clusterfuck', 'Coin Street', 'The Idiot'],
      });
      expect(listed('Reading the idiot on coin street').score).to.equal(0);
      expect(listed('A coin on Coin Street').severity).to.equal('high');
      expect(listed('The Idiot, by an idiot').severity).to.equal('low');
    });
  });
});
