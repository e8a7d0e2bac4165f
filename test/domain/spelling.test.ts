import { expect } from 'chai';
import { cleanName, imitatesStaff } from '../../src/domain/accounts/names.ts';
import { canonicalTag } from '../../src/domain/posts/tags.ts';
import { queryTerms } from '../../src/domain/search/text.ts';
import { canonicalEmail } from '../../src/domain/spelling.ts';

describe('spellings', () => {
  const ALIKE = [
    ['izmir', 'İzmir', 'IZMIR', 'İZMİR', 'İzmir'.normalize('NFD')],
    ['ılık', 'ILIK'],
    ['straße', 'STRASSE', 'STRAẞE'],
    ['οδός', 'ΟΔΌΣ', 'οδόσ'],
    ['москва', 'МОСКВА'],
    ['café', 'CAFÉ'.normalize('NFD'), 'ca\u00adfé'],
    ['test', 'ｔｅｓｔ', '𝐓𝐄𝐒𝐓'],
    ['ガラス', 'ｶﾞﾗｽ'],
    ['한국', '한국'.normalize('NFD')],
    ['می\u200cروم', 'میروم'],
    ['\u0958िला', '\u0915\u093cिला'],
  ];

  it('make one tag, one search term and one email of what differs only in case or form', () => {
    for (const canonical of [
      canonicalTag,
      (word) => queryTerms(word).join(),
      (word) => canonicalEmail(`${word}@example.com`),
    ])
      for (const spellings of ALIKE)
        expect([...new Set(spellings.map(canonical))], spellings[0]).to.have.length(1);
    expect(canonicalEmail('Ann@Bücher.example')).to.equal(canonicalEmail('ann@xn--bcher-kva.example'));
  });

  it('keep apart what is another word', () => {
    for (const pair of [
      ['año', 'ano'],
      ['कल', 'काल'],
      ['ハン', 'パン'],
    ])
      expect(new Set(pair.map(canonicalTag)).size, pair[0]).to.equal(2);
    expect(canonicalTag('ΟΔΌΣ')).to.equal('οδός');
  });

  it('clean a name of what deceives or breaks a layout, and of nothing else', () => {
    expect(cleanName('Ann\u202e gpj.exe\n\u200b Lee\u2067')).to.equal('Ann gpj.exe Lee');
    expect(cleanName(`A${'\u0301'.repeat(200)}`)).to.have.length(9);
    for (const blank of ['\u3164', '\u2800 \u115f', '\u200d\ufe0f', '\u0301'])
      expect(cleanName(blank)).to.equal('');
    for (const name of ['علی\u200cرضا', 'ශ්\u200dරී', '👩\u200d👩\u200d👧', '山田\u3000太郎', "Seán O'Brien"])
      expect(cleanName(name)).to.equal(name);
  });

  it('know an imitation of the staff or the site from a person', () => {
    const imitations = [
      'Admin',
      'ADMIN',
      '_admin_',
      'Adm1n',
      '4dmin',
      'admin2',
      'Аdmіn',
      'adrnin',
      'Ｓｔａｆｆ',
      'Moderat0r',
      'M o d e r a t o r',
      'Kith',
      'KlTH',
      'Kith Support',
      'The Kith Team',
      'Site Ádmin ✔',
      ...'Equipo de Soporte;Moderateur;АДМИН;Служба поддержки Kith;YÖNETİCİ;مدير الموقع'.split(';'),
      ...'Kith官方客服;ｻﾎﾟｰﾄ チーム;관리자;Quản trị viên;ΔΙΑΧΕΙΡΙΣΤΗΣ'.split(';'),
    ];
    for (const name of imitations) expect(imitatesStaff(name, 'Kith'), name).to.equal(true);
    for (const name of [
      'Ann Staff',
      'Keith',
      'Kith Smith',
      'badminton',
      'Stafford',
      'Mod',
      '山田',
      'Dora del Sistema',
      'Анна Админова',
      'Do De',
      '2024',
      '',
    ])
      expect(imitatesStaff(name, 'Kith'), name).to.equal(false);
    expect(imitatesStaff('町内会', '町内会')).to.equal(true);
  });
});
