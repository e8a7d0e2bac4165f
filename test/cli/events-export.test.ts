import { randomBytes } from 'node:crypto';
import { expect } from 'chai';
import { Command } from 'commander';
import { parse } from 'csv-parse/sync';
import { withFilterOptions } from '../../src/cli/events/filters.ts';
import { selectEvents } from '../../src/cli/events/select.ts';
import { DAY } from '../../src/platform/clock.ts';
import { write } from '../support/actions.ts';
import { runCli, startCli } from '../support/cli.ts';
import { dataOf } from '../support/client.ts';
import { eventually, rejection } from '../support/eventually.ts';
import { marker, useService } from '../support/service.ts';

const MASTER_KEY = randomBytes(32).toString('base64');
const eventsIn = (text) =>
  text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
const postIdsOf = (events) => events.map(({ data }) => data.postId);

function filtersOf(...args) {
  const command = withFilterOptions(new Command())
    .exitOverride()
    .configureOutput({ writeErr: () => undefined });
  return command.parse(args, { from: 'user' }).opts();
}

describe("the export's options", () => {
  it('read times as people type them, in UTC unless told otherwise', () => {
    for (const text of [
      '2025-03-01',
      '2025-03-01 00:00',
      '2025-03-01T00:00:00.000Z',
      ' 2025-03-01t01:30+0130',
      '2025-02-28 19:00:00-05',
    ]) {
      expect(filtersOf('--since', text).since, text).to.equal(Date.UTC(2025, 2, 1));
    }
  });

  it('name what is wrong', () => {
    expect(() => filtersOf('--type', 'PostMade')).to.throw(/no event type PostMade.*PostCreated/);
    for (const time of ['yesterday', '2025-02-30', '03/01/2025', '2025-03-01T25:00']) {
      expect(() => filtersOf('--until', time), time).to.throw('must be a date or a time');
    }
    for (const position of ['-1', '1.5', '1e9']) {
      expect(() => filtersOf('--after', position), position).to.throw('digits only');
    }
  });
});

for (const eventStoreDb of [false, true]) {
  describe(`exporting events from ${eventStoreDb ? 'EventStoreDB' : 'Postgres'}`, () => {
    const kith = useService({ MASTER_KEY }, { eventStoreDb });
    const startExport = (...args) => startCli(['events', 'export', ...args], { env: kith.env });
    const caption = `=HYPERLINK("${marker()}"),\n"é"`;
    let author, first, second, deleted;

    before(async () => {
      author = await kith.member('author');
      first = await write(author, caption);
      kith.clock.advance(DAY);
      second = await write(author, 'Second');
      deleted = await write(author, 'Deleted');
      await dataOf(author.delete(`/api/Post/${deleted.id}`));
      await kith.settled();
    });

    async function selected(...args) {
      const events = [];
      for await (const batch of selectEvents(
        kith.services,
        filtersOf(...args),
        new AbortController().signal,
      )) {
        events.push(...batch);
      }
      return events;
    }

    it('prints the whole log in order, without personal fields, and needs no key for that', async () => {
      const env = { ...kith.env, MASTER_KEY: undefined };
      const { stdout, stderr, code } = await runCli(['events', 'export'], { env });
      const records = await kith.services.store.readAll(0n, 1000);
      const events = eventsIn(stdout);

      expect(code, stderr).to.equal(0);
      expect(events.map(({ id, position }) => [id, String(BigInt(position))])).to.deep.equal(
        records.map(({ id, position }) => [id, String(position)]),
      );
      expect(events[0]).to.have.all.keys(
        'id',
        'stream',
        'revision',
        'position',
        'type',
        'time',
        'data',
        'metadata',
      );
      for (const word of ['HYPERLINK', author.email, 'sealed']) expect(stdout).not.to.include(word);
    });

    it('filters by type, stream, time and position', async () => {
      const created = await selected('--type', 'postcreated');
      expect(postIdsOf(created)).to.deep.equal([first.id, second.id, deleted.id]);
      const [{ position }, { time }] = created;
      const posts = async (...args) => postIdsOf(await selected('--stream', 'post-*', ...args));

      expect(await posts('--until', time)).to.deep.equal([first.id]);
      expect(await posts('--since', time, '--type', 'PostCreated')).to.deep.equal([second.id, deleted.id]);
      expect(await posts('--after', position, '--type', 'PostCreated,PostDeleted')).to.deep.equal([
        second.id,
        deleted.id,
        deleted.id,
      ]);
      const oneStream = await selected('--stream', `post-${deleted.id}`, '--after', created[2].position);
      expect(oneStream.map(({ type }) => type)).to.deep.equal(['PostDeleted']);
      expect((await rejection(selected('--after', '9'.repeat(40)))).message).to.include(
        'The log ends at position',
      );
    });

    it('shows personal fields on request, unless they were erased', async () => {
      const created = await selected('--type', 'PostCreated', '--personal');
      expect(created.map(({ data }) => data.caption)).to.deep.equal([caption, 'Second', undefined]);
    });

    it('does not remember a key that is destroyed while it follows', async () => {
      const post = await write(author, 'Soon gone');
      const stop = new AbortController();
      const selection = { personal: true, follow: true, stream: [`post-${post.id}`] };
      const { store } = kith.services;
      const [record] = await store.readStream(`post-${post.id}`);
      // The same event twice stands for a follower that lags behind the erasure.
      const lagging = {
        head: () => store.head(),
        lastOfStream: (name) => store.lastOfStream(name),
        follow: () => [[record], [record]],
      };
      const batches = selectEvents({ ...kith.services, store: lagging }, selection, stop.signal);

      expect((await batches.next()).value[0].data.caption).to.equal('Soon gone');
      await dataOf(author.delete(`/api/Post/${post.id}`));
      await kith.settled();
      expect((await batches.next()).value[0].data).not.to.have.property('caption');
    });

    it('follows from a position, and ends well on Ctrl-C', async () => {
      const after = String(await kith.services.store.head());
      const earlier = await write(author);
      const cli = startExport('--follow', '--after', after, '--type', 'PostCreated');
      try {
        await eventually(() => expect(cli.output.stdout).to.include(earlier.id), 50_000);
        const later = await write(author);
        await eventually(() =>
          expect(postIdsOf(eventsIn(cli.output.stdout))).to.deep.equal([earlier.id, later.id]),
        );
      } finally {
        cli.child.kill('SIGINT');
      }
      expect(await cli.finished).to.include({ code: 0, stderr: '' });
    });

    if (eventStoreDb) return;

    it('writes CSV in which no cell is a formula', async () => {
      const { stdout } = await startExport('--format', 'CSV', '--personal').finished;
      const rows = parse(stdout, { columns: true });
      expect(JSON.parse(rows.find(({ type }) => type === 'PostCreated').data).caption).to.equal(caption);
      expect(rows.flatMap(Object.values).filter((cell) => /^[=+\-@\t\r]/.test(cell))).to.deep.equal([]);
    });

    it('resumes from an empty file, and gives a resumed CSV no second header', async () => {
      const first = (await startExport('--format', 'csv', '--after', '').finished).stdout;
      const post = await write(author);
      const { position } = parse(first, { columns: true }).at(-1);
      const second = (await startExport('--format', 'csv', '--after', position).finished).stdout;
      const rows = parse(first + second, { columns: true });
      expect(rows.map((row) => row.position)).to.deep.equal(rows.map((_, index) => String(index + 1)));
      expect(second).to.include(post.id);
    });

    it('ends quietly when its reader goes away', async () => {
      const cli = startExport('--follow');
      cli.child.stdout.destroy();
      expect(await cli.finished).to.include({ code: 0, stderr: '' });
    });
  });
}
