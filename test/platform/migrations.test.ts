import { expect } from 'chai';
import { withLock } from '../../src/platform/postgres/connection.ts';
import { migrate } from '../../src/platform/postgres/migrations/index.ts';
import { newDatabase, runSql } from '../support/postgres.ts';

describe('migrations', () => {
  for (const lock of ['serving', 'project core']) {
    it(`are refused under an older node that holds "${lock}", and are not needed beside a newer one`, async () => {
      const url = await newDatabase();
      const refusal = await withLock(url, lock, () => migrate(url).catch(({ message }) => message));
      expect(refusal).to.match(/older release .* stop all its nodes/);
      expect(await runSql(url, 'select name from migrations')).to.deep.equal([]);

      await migrate(url);
      await withLock(url, lock, () => migrate(url));
      expect(await runSql(url, 'select from events')).to.deep.equal([]);
    });
  }
});
