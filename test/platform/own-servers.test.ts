import { expect } from 'chai';
import { Redis } from 'ioredis';
import { checkStores } from '../../src/cli/doctor/stores.ts';
import { Shutdown } from '../../src/platform/concurrency/background.ts';
import { OperatorError } from '../../src/platform/errors.ts';
import { readSettings } from '../../src/platform/settings.ts';
import { openStores } from '../../src/stores.ts';
import { write } from '../support/actions.ts';
import { rejection } from '../support/eventually.ts';
import { newDatabase, runSql, scratchFolder, silentLogger } from '../support/postgres.ts';
import { startRedis } from '../support/redis.ts';
import { marker, TestService, useService } from '../support/service.ts';
import { exposePostgres } from '../support/tls-postgres.ts';

const nameOf = (url) => new URL(url).pathname.slice(1);

async function open(DATABASE_URL) {
  const shutdown = new Shutdown();
  const settings = readSettings({ DATABASE_URL, DATA_DIR: await scratchFolder() });
  await openStores(settings, silentLogger, shutdown).finally(() => shutdown.stop());
}

async function expectNamed(attempt, words) {
  expect(await rejection(attempt))
    .to.be.instanceOf(OperatorError)
    .with.property('message')
    .that.includes(words);
}

describe("an operator's own PostgreSQL", () => {
  let url, secure, plain;
  const kith = useService(async () => {
    url = await newDatabase();
    const defaults = [
      `datestyle = 'SQL, DMY'`,
      `timezone = 'Asia/Kolkata'`,
      'intervalstyle = sql_standard',
      'bytea_output = escape',
      'standard_conforming_strings = off',
      'default_transaction_isolation = serializable',
    ];
    for (const setting of defaults) await runSql(url, `alter database ${nameOf(url)} set ${setting}`);
    [secure, plain] = [await exposePostgres(url), await exposePostgres(url, { hasTls: false })];
    return { DATABASE_URL: `${secure.url}?sslmode=require` };
  });
  before(() => {
    kith.sql = (text, values) => runSql(url, text, values);
  });
  after(() => [secure, plain].map((server) => server.stop()));

  it('serves through a private certificate, whatever its defaults', async () => {
    const members = await kith.members('ann', 'bob', 'cat');
    const posts = await Promise.all(members.map((member) => write(member)));
    expect(Date.parse(posts[0].createdAt)).to.be.closeTo(Date.now(), 60_000);
  });

  it('reads sslmode as psql does', async () => {
    const authority = `sslrootcert=${secure.caFile}`;
    for (const query of ['', 'sslmode=prefer', `sslmode=verify-ca&${authority}`])
      await open(`${secure.url}?${query}`);
    await open(`${plain.url}?sslmode=prefer`);
    await expectNamed(open(`${plain.url}?sslmode=require`), 'does not support SSL');
    await expectNamed(open(`${secure.url}?sslmode=verify-full`), 'self-signed certificate');
    await expectNamed(open(`${secure.url}?sslmode=verify-full&${authority}`), 'altnames');
    await expectNamed(open(`${secure.url}?sslmode=require&sslrootcert=${plain.caFile}`), 'certificate');
    await expectNamed(open(`${secure.url}?sslmode=require&sslrootcert=/absent.pem`), 'sslrootcert');
    await expectNamed(open(`${secure.url}?sslmode=required`), 'sslmode');
  });

  it('names a right that the role lacks, and needs no more than CREATE', async () => {
    const [role, empty] = [marker(), await newDatabase()];
    const asRole = (address) => address.replace('kith@', `${role}@`);
    await runSql(url, `create role ${role} login`);
    await expectNamed(open(asRole(empty)), `GRANT CREATE ON DATABASE ${nameOf(empty)} TO ${role}`);
    await runSql(url, `grant create on database ${nameOf(empty)}, ${nameOf(url)} to ${role}`);
    await expectNamed(open(asRole(url)), 'permission denied for schema kith');
    const service = await new TestService().create({ DATABASE_URL: asRole(empty) });
    await service.member().finally(() => service.destroy());
  });

  it('is refused if it is read-only, or not in UTF8', async () => {
    const [readOnly, ascii] = [await newDatabase(), marker()];
    await runSql(url, `alter database ${nameOf(readOnly)} set default_transaction_read_only = on`);
    await expectNamed(open(readOnly), 'read-only');
    await runSql(url, `create database ${ascii} template template0 encoding 'SQL_ASCII' locale 'C'`);
    await expectNamed(open(url.replace(nameOf(url), ascii)), 'UTF8');
  });
});

describe("an operator's own Redis", () => {
  it('stops the start, and fails the check, while its user lacks channels or keys', async () => {
    const redis = await startRedis();
    const admin = new Redis(redis.env.REDIS_URL);
    const allow = (rights) =>
      admin.acl('SETUSER', 'kith', 'reset', 'on', '>secret', '+@all', '-@admin', ...rights);
    const service = new TestService();
    try {
      await service.prepare({ ...redis.env, REDIS_URL: redis.env.REDIS_URL.replace('//', '//kith:secret@') });
      for (const rights of [['~*'], ['&*']]) {
        await allow(rights);
        await expectNamed(service.start(), '&kith:*');
      }
      await allow(['~kith:*', '&kith:*']);
      await service.start();
      const verdict = async () =>
        (await checkStores(service.services, service.services.settings)).find(
          ({ subject }) => subject === 'redis',
        ).verdict;
      expect(await verdict()).to.equal('ok');
      await allow(['~*']);
      expect(await verdict()).to.equal('problem');
    } finally {
      admin.disconnect();
      await service.destroy();
      await redis.stop();
    }
  });
});
