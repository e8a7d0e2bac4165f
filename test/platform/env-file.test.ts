import { spawnSync } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { nearMisses, parseEnvFile, readEnvFile } from '../../src/platform/env-file.ts';
import { readSettings } from '../../src/platform/settings.ts';
import { scratchFolder } from '../support/postgres.ts';

describe('an .env file', () => {
  for (const [form, text, value] of [
    ['a line of one space before it', 'B=1\n \nA=false', 'false'],
    ['an indented comment before it', '  # B=1\n\tA=false', 'false'],
    ['an empty setting before it', 'B=\nA=false', 'false'],
    ['line ends from Windows or an old Mac', 'B=1\r\nC=2\rA=false\r\n', 'false'],
    ['a hashtag in a list', 'A=casino,#crypto', 'casino,#crypto'],
    ['a hashtag after a comma and a space', 'A=#deals, #crypto', '#deals, #crypto'],
    ['a mark in a password', 'A=smtp://me:pa#ss@mail.example.com', 'smtp://me:pa#ss@mail.example.com'],
    ['a comment after it', 'A=3000   # the port', '3000'],
    ['a comment in place of it', 'A= # none', ''],
    ['quotes, export and spaces', 'export A = "a # b" # comment', 'a # b'],
    ['several lines', 'A="one\ntwo"\nB=1', 'one\ntwo'],
    ['a quoted name before an address', 'A="Our club" <club@example.com>', '"Our club" <club@example.com>'],
    ['an apostrophe', "A=Ann's club\nB=it's", "Ann's club"],
  ]) {
    it(`gives a value with ${form}`, () => expect(parseEnvFile(text).A).to.equal(value));
  }

  it('names a line that it cannot read, without quoting it', () => {
    for (const line of ['PORT: secret', 'PORT secret', 'A="secret', 'A=“secret”'])
      expect(() => parseEnvFile(`# Settings\n\n${line}\nB=1`), line).to.throw(
        /^Line 3 of \.env (?!.*secret)/,
      );
  });

  it('is refused if it is not UTF-8 or misspells a setting, and read with a byte order mark', async () => {
    const path = join(await scratchFolder(), '.env');
    const read = (content) => writeFile(path, content).then(() => () => readEnvFile(path));
    expect(await read(Buffer.from('\ufeffPORT=1', 'utf16le'))).to.throw('UTF-8');
    expect(await read('DATABSE_URL=x')).to.throw('Did you mean DATABASE_URL?');
    expect((await read('\ufeffPORT=1\nNODE_ENV=production'))()).to.deep.equal({
      PORT: '1',
      NODE_ENV: 'production',
    });
  });

  it('is read in the same way by the script that installs what is missing', async () => {
    const cwd = await scratchFolder();
    await mkdir(join(cwd, 'node_modules'));
    for (const name of ['package-lock.json', 'node_modules/.package-lock.json'])
      await writeFile(join(cwd, name), '');
    await writeFile(
      join(cwd, '.env'),
      'PORT=1\n \nFFMPEG_PATH=/opt/ffmpeg\n  # Ours\nDATABASE_URL=postgres://db\n',
    );
    const script = fileURLToPath(new URL('../../scripts/setup.js', import.meta.url));
    // With nothing on its PATH, it can install nothing and names what it lacks.
    const { status, stderr } = spawnSync(process.execPath, [script], {
      cwd,
      env: { PATH: cwd },
      encoding: 'utf8',
    });
    expect([status, stderr]).to.deep.equal([0, '']);
  });

  it('tells a near miss from a name of another program', () => {
    for (const [given, meant] of Object.entries({
      BACKUP_EVERY_HOUR: 'BACKUP_EVERY_HOURS',
      ContentModeration_Enabled: 'ContentModeration__Enabled',
      CONTENTMODERATION__ENABLED: 'ContentModeration__Enabled',
      registration_open: 'REGISTRATION_OPEN',
      PROT: 'PORT',
    })) {
      expect(nearMisses({ [given]: '1' })).to.deep.equal([
        `${given} is not a setting. Did you mean ${meant}?`,
      ]);
    }
    expect(
      nearMisses({ HOME: '', PATH: '', HOSTNAME: '', PGPORT: '', XDG_DATA_DIRS: '', PORT: '' }),
    ).to.deep.equal([]);
  });

  it('has passwords that reach their servers as they were typed', () => {
    for (const password of ['pa#ss', '12#ss', '12/ss', 'a?b', 'a@b/c', 'a:b', 'a+b/c=']) {
      for (const [name, scheme] of Object.entries({
        SMTP_URL: 'smtp',
        REDIS_URL: 'redis',
        DATABASE_URL: 'postgres',
      })) {
        const text = `${name}=${scheme}://me@example.com:${password}@host:25/0?name=a@b`;
        const url = new URL(readSettings(parseEnvFile(text))[name]);
        expect([decodeURIComponent(url.password), url.host, url.search], text).to.deep.equal([
          password,
          'host:25',
          '?name=a@b',
        ]);
      }
    }
    const SMTP_URL = 'smtp://me:pa%23ss@host:25';
    expect(readSettings({ SMTP_URL })).to.include({ SMTP_URL });
    expect(() => readSettings({ SMTP_URL: 'smtp://me:secret' })).to.throw(
      /SMTP_URL: must look like (?!.*secret)/,
    );
  });

  it('has word lists that are split at the commas of any script, at tabs and at new lines', () => {
    const settings = readSettings({
      ContentModeration__RejectWords: '赌场，彩票、قمار،رهان\tfree money\nlotto',
    });
    expect(settings.ContentModeration__RejectWords).to.deep.equal([
      '赌场',
      '彩票',
      'قمار',
      'رهان',
      'free money',
      'lotto',
    ]);
  });
});
