import { expect } from 'chai';
import { Client, statusOf } from '../support/client.ts';
import { useService } from '../support/service.ts';

const APP = 'https://app.example.com';

describe('rate limits and CORS', () => {
  const kith = useService({ CORS_ORIGINS: 'https://App.Example.com:443/' });
  let ann, bob;

  before(async () => {
    [ann, bob] = await kith.members('ann', 'bob');
  });

  const limit = (env = {}) =>
    kith.restart({
      RATE_LIMIT_USER: '3',
      RATE_LIMIT_ANONYMOUS: '2',
      RATE_LIMIT_LOGIN: '5',
      TRUST_PROXY: '',
      ...env,
    });

  async function statuses(times, call) {
    const seen = [];
    for (let n = 1; n <= times; n++) seen.push(await statusOf(call(n)));
    return seen;
  }

  const logIn = (email, forwardedFor) =>
    kith.anonymous.post(
      '/api/Authentication/login',
      { email, password: 'a wrong guess' },
      { 'x-forwarded-for': forwardedFor },
    );

  it('puts the headers on every response, and exposes them to an allowed origin', async () => {
    const origin = { origin: APP };
    const forger = new Client(() => kith.url, { token: 'forged' });
    for (const { headers } of await Promise.all([
      ann.get('/api/Authentication/me', origin),
      ann.get('/api/Post/%', origin),
      ann.post('/api/Comment', Buffer.from('{'), origin),
      ann.delete(`/api/Follow/${bob.id}`, undefined, origin),
      forger.get('/api/Authentication/me', origin),
      ...['/nowhere', '/api/health', '/swagger'].map((address) => kith.anonymous.get(address, origin)),
    ])) {
      expect(headers.get('access-control-allow-origin')).to.equal(APP);
      for (const name of ['X-RateLimit-Limit', 'X-RateLimit-Remaining', 'X-RateLimit-Reset']) {
        expect(headers.get(name), name).to.match(/^\d+$/);
        expect(headers.get('access-control-expose-headers')).to.include(name);
      }
    }
  });

  it('answers a preflight for an allowed origin only', async () => {
    const preflight = (origin) =>
      kith.anonymous.call('OPTIONS', '/api/Comment', undefined, {
        origin,
        'access-control-request-method': 'POST',
        'access-control-request-headers': 'authorization,idempotency-key',
      });
    const { status, headers } = await preflight(APP);
    expect(status).to.equal(204);
    expect(headers.get('access-control-allow-origin')).to.equal(APP);
    expect(headers.get('access-control-allow-headers')).to.equal('authorization,idempotency-key');
    expect((await preflight(`${APP}.example.net`)).headers.has('access-control-allow-origin')).to.equal(
      false,
    );
  });

  it('counts each member apart, and says when to come back', async () => {
    await limit();
    const me = (member) => member.get('/api/Authentication/me');
    expect(await statuses(3, () => me(ann))).to.deep.equal([200, 200, 200]);
    const { status, headers, error } = await me(ann);
    expect([status, headers.get('x-ratelimit-remaining')]).to.deep.equal([429, '0']);
    expect(error.retryAfter)
      .to.equal(Number(headers.get('retry-after')))
      .and.be.within(3500, 3600);
    expect(headers.get('x-ratelimit-reset') - Date.now() / 1000).to.be.within(3500, 3601);
    expect((await me(bob)).headers.get('x-ratelimit-remaining')).to.equal('2');
  });

  it('counts bad tokens by address, and leaves health, the explorer and members their own allowance', async () => {
    await limit();
    const forger = new Client(() => kith.url, { token: 'forged' });
    expect(await statuses(3, () => forger.get('/api/Authentication/me'))).to.deep.equal([401, 401, 429]);
    expect(await statusOf(kith.anonymous.get('/nowhere'))).to.equal(429);
    for (const call of [
      kith.anonymous.get('/api/health'),
      kith.anonymous.get('/swagger'),
      ann.get('/api/Authentication/me'),
    ]) {
      expect(await statusOf(call)).to.equal(200);
    }
  });

  it('ignores a forwarded address with TRUST_PROXY=false', async () => {
    await limit({ TRUST_PROXY: 'false' });
    expect(await statuses(6, (n) => logIn(`${n}@example.com`, `192.0.2.${n}`))).to.deep.equal([
      ...Array(5).fill(401),
      429,
    ]);
  });

  it('believes the proxy with TRUST_PROXY, but not what the client told the proxy', async () => {
    await limit({ TRUST_PROXY: 'true' });
    expect(await statuses(6, (n) => logIn(`${n}@example.com`, `192.0.2.${n}`))).to.deep.equal(
      Array(6).fill(401),
    );
    const spoofed = await statuses(6, (n) => logIn(`${n}@example.com`, `192.0.2.${n}, 198.51.100.1`));
    expect(spoofed.at(-1)).to.equal(429);
  });

  it('slows guesses at one account from many addresses', async () => {
    await limit({ TRUST_PROXY: 'loopback', RATE_LIMIT_LOGIN: '1' });
    expect(await statuses(3, (n) => logIn(ann.email, `192.0.2.${n}`))).to.deep.equal([401, 401, 429]);
  });
});
