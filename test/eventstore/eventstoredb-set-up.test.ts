import { expect } from 'chai';
import { untilStoreAnswers } from '../../src/eventstore/availability.ts';
import { parseAddress } from '../../src/eventstore/eventstoredb/address.ts';
import { EventStoreDbStore } from '../../src/eventstore/eventstoredb/index.ts';
import { Misconfigured, START } from '../../src/eventstore/store.ts';
import { Shutdown } from '../../src/platform/concurrency/background.ts';
import { OperatorError } from '../../src/platform/errors.ts';
import { runCli, startCli } from '../support/cli.ts';
import { ADMIN, ORDINARY_USER, SERVER_KIND, startEventStoreDb } from '../support/eventstoredb/index.ts';
import { rejection } from '../support/eventually.ts';
import { newDatabase, scratchFolder, silentLogger } from '../support/postgres.ts';

describe('the address of EventStoreDB', () => {
  it("is read in the vendor's old and new spellings", () => {
    for (const scheme of ['esdb', 'esdb+discover', 'kurrentdb', 'kurrentdb+discover']) {
      const { nodes, tls } = parseAddress(` ${scheme}://one,two:1,[::1]:2/?TLS=False `);
      expect([nodes, tls]).to.deep.equal([['one:2113', 'two:1', '[::1]:2'], undefined]);
    }
  });

  it('gives the password as typed or as percent-encoded, and never sends it without TLS', () => {
    for (const password of ['a?b=c/d#e@f:g', encodeURIComponent('a?b=c/d#e@f:g')]) {
      const { headers, nodes, ignored } = parseAddress(`esdb://me:${password}@host`);
      expect(atob(headers.authorization.slice('Basic '.length))).to.equal('me:a?b=c/d#e@f:g');
      expect([nodes, ignored]).to.deep.equal([['host:2113'], []]);
    }
    expect(parseAddress('esdb://me:secret@host?tls=false').headers).not.to.have.property('authorization');
  });

  it('is not quoted when it is wrong', () => {
    const rests = ['@host:port', '%@host', '@host?tls=no', '@host?tlsCAFile=/nowhere', '', '@'];
    for (const rest of rests) {
      expect(() => parseAddress(`esdb://me:hunter2${rest}`), rest)
        .to.throw(OperatorError, 'EVENTSTORE_URL')
        .with.property('message')
        .that.does.not.contain('hunter2');
    }
  });
});

describe(`setting Kith up on EventStoreDB (${SERVER_KIND})`, () => {
  const shutdown = new Shutdown();
  let plain;
  let secured;
  before(async () => {
    plain = shutdown.add(await startEventStoreDb({ inMemory: true }));
    secured = shutdown.add(await startEventStoreDb({ secure: true }));
  });
  after(() => shutdown.stop());

  const connect = (url) => shutdown.add(new EventStoreDbStore(url, silentLogger));
  const envFor = async (EVENTSTORE_URL) => ({
    EVENTSTORE_URL,
    DATA_DIR: await scratchFolder(),
    DATABASE_URL: await newDatabase(),
    PORT: '0',
  });

  const mistakes = {
    'is not trusted': () => secured.url.replace(/\?.*/, ''),
    'for another name': () => secured.url.replace('127.0.0.1', 'localhost'),
    'Take tls=false out': () => secured.url.replace(/\?.*/, '?tls=false'),
    'add tls=false': () => plain.url.replace('?tls=false', ''),
    'Check the user and password': () => secured.urlFor('admin:wrong'),
    'wants a login': () => secured.url.replace(`${ADMIN}@`, ''),
    'must read $all': () => secured.urlFor(ORDINARY_USER),
  };
  for (const [words, url] of Object.entries(mistakes)) {
    it(`says "${words}" when that is the cause, and does not wait`, async () => {
      const store = connect(url());
      const following = store.follow(START, new AbortController().signal)[Symbol.asyncIterator]().next();
      const starting = untilStoreAnswers(store, silentLogger, new AbortController().signal);
      for (const error of await Promise.all([starting, following].map(rejection))) {
        expect(error.message).to.contain(words);
        expect(error).to.be.instanceOf(Misconfigured);
      }
    });
  }

  it('has doctor warn of a server that keeps its log in memory', async () => {
    const { stdout } = await runCli(['doctor'], { env: await envFor(plain.url) });
    expect(stdout).to.match(/warning +event log +It keeps the log in memory only/);
  });

  it('names a server that is down and an idle option, waits, and never prints the password', async () => {
    const env = await envFor(`${secured.url.replace('esdb', 'kurrentdb')}&tlsVerifyCert=false&colour=red`);
    const [node] = secured.nodes;
    await node.goDown();
    const doctor = await runCli(['doctor'], { env });
    expect(doctor.stdout).to.contain('refuses connections. Start it');

    const [patient, stopped] = [startCli(['serve'], { env }), startCli(['serve'], { env })];
    try {
      await Promise.all([patient, stopped].map(({ printed }) => printed(/refuses connections.*Kith waits/)));
      stopped.child.kill();
      await stopped.finished;
      await node.comeBack();
      await patient.printed(/Kith is ready/);
    } finally {
      for (const { child } of [patient, stopped]) child.kill();
    }
    for (const { stdout, stderr } of [doctor, await patient.finished]) {
      expect(stdout + stderr)
        .to.contain('option tlsVerifyCert')
        .and.contain('option colour');
      expect(stdout + stderr).not.to.contain(ADMIN.split(':')[1]);
    }
  });
});
