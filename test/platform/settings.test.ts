import { expect } from 'chai';
import { startKith } from '../../src/app.ts';
import { OperatorError } from '../../src/platform/errors.ts';
import { Database, sql } from '../../src/platform/postgres/database.ts';
import { publicUrl, readSettings } from '../../src/platform/settings.ts';
import { rejection } from '../support/eventually.ts';
import { silentLogger } from '../support/postgres.ts';
import { useService } from '../support/service.ts';

describe('settings', () => {
  it('fall back to their defaults when blank, and are read as people type them', () => {
    const settings = readSettings({
      PORT: ' ',
      HOST: '::1',
      SWAGGER_ENABLED: 'False',
      RATE_LIMIT_LOGIN: ' 9 ',
    });
    expect(settings).to.include({
      PORT: 3000,
      SWAGGER_ENABLED: false,
      RATE_LIMIT_LOGIN: 9,
      RATE_LIMIT_USER: 1000,
    });
    expect(publicUrl(settings)).to.equal('http://[::1]:3000');
  });

  it('are all named at once when wrong, without their values', () => {
    const wrong = {
      PORT: 'eighty',
      RATE_LIMIT_USER: '-17',
      PUBLIC_URL: 'kith.example',
      TRUST_PROXY: 'my-balancer',
      CORS_ORIGINS: 'app.example',
      SWAGGER_ENABLED: 'perhaps',
      DATABASE_URL: 'mysql://ann:hunter2@db',
      JWT_SECRET: 'too-brief',
      MASTER_KEY: 'c2hvcnQ=',
    };
    for (const [name, value] of Object.entries(wrong)) {
      expect(() => readSettings(wrong)).to.throw(OperatorError, `${name}:`);
      expect(() => readSettings(wrong)).not.to.throw(value);
    }
  });

  describe('that meet the world', () => {
    const kith = useService({}, { redis: true });

    it('stop the start, and name the one to check', async () => {
      for (const [name, value] of [
        ['PORT', kith.env.PORT],
        ['DATABASE_URL', kith.env.DATABASE_URL.replace('/test_', '/missing_')],
        ['MASTER_KEY', Buffer.alloc(32).toString('base64')],
      ]) {
        const settings = readSettings({ ...kith.env, [name]: value });
        const error = await rejection(startKith({ settings, logger: silentLogger, roles: ['api'] }));
        expect(error).to.be.instanceOf(OperatorError).with.property('message').that.includes(name);
      }
    });

    it("keep Kith's own connection options beside those in DATABASE_URL", async () => {
      const db = new Database(`${kith.env.DATABASE_URL}&options=-c%20work_mem%3D7MB`, 4, silentLogger);
      const rows = await db
        .query(sql`select current_setting('work_mem') as memory from log_head`)
        .finally(() => db.stop());
      expect(rows).to.deep.equal([{ memory: '7MB' }]);
    });
  });
});
