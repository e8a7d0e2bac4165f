import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'chai';
import { readCsv } from '../../src/cli/import/csv.ts';
import { readDate } from '../../src/cli/import/dates.ts';
import { rejection } from '../support/eventually.ts';
import { scratchFolder } from '../support/postgres.ts';

describe("an import's dates", () => {
  const now = new Date('2025-06-01');
  const read = (text, rules) => readDate('date', text, { now, ...rules }).toISOString();

  it('are read as spreadsheets and databases write them', () => {
    for (const text of [
      '2024-03-31T14:30:00Z',
      '2024-03-31 14:30',
      '2024-03-31 16:30:00.000000+02',
      '2024-03-31 09:30:00 -0500',
      '2024-03-31 14:30:00 UTC',
      '2024/3/31 14:30',
      '31.03.2024 14:30',
      '3/31/2024, 2:30:00\u202fPM',
      '31-Mar-24 14:30',
      'March 31st, 2024 at 2:30 p.m.',
      'Sun, 31 Mar 2024 14:30:00 GMT',
      'Sun Mar 31 2024 16:30:00 GMT+0200 (Central European Summer Time)',
      'Sun Mar 31 14:30:00 +0000 2024',
      '1711895400',
      '1711895400000',
    ])
      expect(read(text), text).to.equal('2024-03-31T14:30:00.000Z');
    expect(read('4/4/2024 12:05 AM')).to.equal('2024-04-04T00:05:00.000Z');
  });

  it('follow the order and the zone that are given, unless they have their own', () => {
    expect(read('03/04/2024', { dateOrder: 'dmy' })).to.equal('2024-04-03T00:00:00.000Z');
    expect(read('03/04/99', { dateOrder: 'mdy' })).to.equal('1999-03-04T00:00:00.000Z');
    const berlin = { dateOrder: 'dmy', timeZone: 'Europe/Berlin' };
    expect(read('2024-07-01 12:00', berlin)).to.equal('2024-07-01T10:00:00.000Z');
    expect(read('2024-07-01 12:00Z', berlin)).to.equal('2024-07-01T12:00:00.000Z');
    expect(() => read('2024-03-31 02:30', berlin)).to.throw('skipped');
    expect(() => read('03/31/2024', berlin)).to.throw('not a date in the order dmy');
  });

  it('are refused where they would have to be guessed', () => {
    expect(() => read('03/04/2024')).to.throw(/2024-04-03 or 2024-03-04.*--date-order/);
    expect(() => read('24-03-13')).to.throw('--date-order');
    for (const text of ['2024-02-30', '2024-03-31 25:00', '2024-03-31 14:30 CST', 'March 2024', '1.71E+09'])
      expect(() => read(text), text).to.throw('is not a date');
    expect(() => read('45382.6')).to.throw('Format the column as dates');
    expect(() => read('2025-06-02')).to.throw('future');
    expect(() => read('1970-01-01')).to.throw('too early');
  });
});

describe("an import's CSV", () => {
  const layout = { headings: { email: ['email'], text: ['text', 'body'] }, required: ['email', 'text'] };

  async function read(contents, encoding) {
    const path = join(await scratchFolder(), 'posts.csv');
    await writeFile(path, contents);
    const rows = [];
    for await (const row of readCsv({ path, encoding }, layout)) rows.push(row);
    return rows;
  }

  it('gives the same cells however it was saved', async () => {
    const clean = 'email,text\na@example.com,"Café, ""so""\ngood"\n';
    for (const [contents, encoding] of [
      [clean],
      [`\uFEFF${clean.replaceAll('\n', '\r\n')}`],
      [clean.replaceAll('\n', '\r')],
      [Buffer.from(`\uFEFF${clean.replace(/,(?! )/g, '\t')}`, 'utf16le')],
      [Buffer.from(clean, 'latin1'), 'windows-1252'],
      [
        'sep=;\nAll posts;;\n\nid;"Body"; E-Mail ;\n;;;\n1; "Café, ""so""\ngood";a@example.com;\nid;Body;E-Mail',
      ],
    ]) {
      const rows = (await read(contents, encoding)).map(({ cells, fault }) => ({ ...cells, fault }));
      expect(rows, String(contents)).to.deep.equal([
        { email: 'a@example.com', text: 'Café, "so"\ngood', fault: undefined },
      ]);
    }
  });

  it('names the line on which a doubtful row begins', async () => {
    const lines = [
      'email,text',
      'a,"two',
      'lines"',
      '',
      'b,one, two',
      'c,a 5" disk',
      'd,"open',
      'e,"secret"',
      'f,café',
    ];
    const rows = await read(Buffer.from(lines.join('\r\n'), 'latin1'));
    expect(rows.map(({ line, fault }) => [line, fault?.split('.')[0]])).to.deep.equal([
      [2, undefined],
      [5, 'It has 3 cells under 2 headings'],
      [6, undefined],
      [7, 'A quotation mark is out of place'],
      [9, 'It is not UTF-8'],
    ]);
  });

  it('is refused whole if it cannot be read', async () => {
    for (const [contents, cause] of [
      ['', 'no column headed "email", "text"'],
      ['email,words\na,b', 'no column headed "text"'],
      ['email,text,Text\na,b,c', 'Two columns are headed "text"'],
      ['email,text\na,b\nc,"open\nd,e', 'line 3: A quotation mark is never closed'],
    ])
      expect((await rejection(read(contents))).message).to.include(cause);
  });
});
