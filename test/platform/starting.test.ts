import { expect } from 'chai';
import sinon from 'sinon';
import { startKith } from '../../src/app.ts';
import { MINUTE } from '../../src/platform/clock.ts';
import { readSettings } from '../../src/platform/settings.ts';
import { comment, write } from '../support/actions.ts';
import { dataOf } from '../support/client.ts';
import { rejection } from '../support/eventually.ts';
import { formOf, jpeg } from '../support/media.ts';
import { scratchFolder, silentLogger } from '../support/postgres.ts';
import { useService } from '../support/service.ts';

describe('a service and its stores', () => {
  const kith = useService();
  afterEach(() => sinon.restore());

  it('refuses a process that has another media store', async () => {
    const settings = readSettings({
      ...kith.env,
      DATA_DIR: await scratchFolder(),
      MASTER_KEY: kith.services.secrets.keyring.current.toString('base64'),
    });
    const error = await rejection(startKith({ settings, logger: silentLogger, roles: ['worker'] }));
    expect(error.message).to.include('not the media store');
  });

  it('starts a new reactor at the head of the log, whatever a retired one left behind', async () => {
    const ann = await kith.member();
    await comment(ann, await write(ann, 'bingo'));
    await kith.settled();
    await kith.sql("update reactor_checkpoints set name = 'retired', position = 0 where name = 'word-lists'");
    await kith.restart({ ContentModeration__FlagWords: 'bingo' });
    await kith.settled();
    expect(await kith.sql('select from kith_read.moderation_cases')).to.deep.equal([]);
    expect(await kith.sql("select from reactor_checkpoints where name = 'retired'")).to.deep.equal([]);
  });

  it('answers 503 while a store is full, and says so in its health', async () => {
    const ann = await kith.member();
    const health = () => dataOf(kith.anonymous.get('/api/health'));
    const full = (code) => Object.assign(new Error('No space left on device'), { code });
    for (const [store, method, code, body] of [
      [kith.services.store, 'append', '53100', { caption: 'Hello' }],
      [kith.services.blobs, 'put', 'ENOSPC', formOf(['mediaFiles', await jpeg()])],
    ]) {
      const failing = sinon.stub(store, method).rejects(full(code));
      const { status, error } = await ann.post(`/api/Post/users/${ann.id}`, body);
      failing.restore();
      expect([status, error.message, (await health()).status]).to.deep.equal([
        503,
        'The server has no room to store this.',
        'Degraded',
      ]);
      kith.clock.advance(MINUTE);
      expect((await health()).status).to.equal('Healthy');
    }
  });
});
