import { expect } from 'chai';
import fc from 'fast-check';
import { HOUR } from '../../src/platform/clock.ts';
import { OperatorError } from '../../src/platform/errors.ts';
import { createOutbound } from '../../src/platform/http/outbound.ts';
import { createBrowserSender, newVapidKey } from '../../src/platform/push/browser.ts';
import { isAuthSecret, isP256dhKey, isPushEndpoint } from '../../src/platform/push/devices.ts';
import { fitted } from '../../src/platform/push/message.ts';
import { vapidSubject } from '../../src/platform/push/vapid.ts';
import { readSettings } from '../../src/platform/settings.ts';
import { startPushService } from '../support/push.ts';

const FAMILY = '👨‍👩‍👧‍👦';
const message = { title: 'Hello', body: 'Grüße', data: { postId: '1' }, ttlSeconds: 60, urgency: 'high' };

describe('browser push', () => {
  const identity = { privateKey: newVapidKey(), subject: 'mailto:operator@kith.example' };
  const now = () => Date.parse('2030-01-01T00:00:00Z');
  let service;
  let browser;
  const senderWith = (options = {}) => {
    const outbound = createOutbound({ allowPrivate: true, ca: service.ca });
    return createBrowserSender({ ...identity, outbound, now, ...options });
  };
  const send = (changes = {}, options = {}) =>
    senderWith(options).send(browser.subscription, { ...message, ...changes });

  before(async () => {
    service = await startPushService();
  });
  beforeEach(() => {
    browser = service.subscribe(senderWith().publicKey);
  });
  after(() => service.stop());

  it('arrives encrypted and signed, with its lifetime and urgency', async () => {
    expect(await send()).to.eql({ status: 'delivered' });
    const [push] = browser.received;
    expect(push.payload).to.eql({ title: 'Hello', body: 'Grüße', data: { postId: '1' } });
    expect(push).to.include({ ttl: 60, urgency: 'high', topic: undefined });
    expect(push.claims.sub).to.equal(identity.subject);
  });

  it('makes a valid and steady topic of any text', async () => {
    for (const topic of ['chat: ü'.repeat(9), 'chat: ü'.repeat(9), 'other']) await send({ topic });
    const [first, second, third] = browser.received.map(({ topic }) => topic);
    expect(first).to.have.length(32).and.equal(second).and.not.equal(third);
  });

  it('fills the largest payload exactly, and cuts between characters', async () => {
    await send({ body: 'x'.repeat(5000) });
    await send({ title: FAMILY.repeat(500), body: FAMILY.repeat(500) });
    const [plain, emoji] = browser.received;
    expect(plain.bytes).to.equal(4096);
    expect([emoji.payload.title, emoji.payload.body].map((text) => text.replaceAll(FAMILY, ''))).to.eql([
      '…',
      '…',
    ]);
    expect(await send({ data: { big: 'x'.repeat(4000) } })).to.include({ status: 'failed' });
  });

  it('fits any text, counting what JSON adds', () => {
    const text = fc.string({ unit: fc.constantFrom('a', '"', '\n', '\u0001', 'é', '😀'), size: 'medium' });
    const property = fc.property(text, text, fc.integer({ min: 22, max: 200 }), (title, body, limit) => {
      const payload = fitted({ title, body }, limit);
      expect(Buffer.byteLength(JSON.stringify(payload))).to.be.at.most(limit);
      expect(payload.body.isWellFormed() && body.startsWith(payload.body.replace('…', ''))).to.equal(true);
    });
    fc.assert(property, { seed: 1 });
  });

  const answers = [
    [404, undefined, { status: 'gone' }],
    [410, undefined, { status: 'gone' }],
    [429, '120', { status: 'retry', afterMs: 120_000 }],
    [429, '99999999999', { status: 'retry', afterMs: 86_400_000 }],
    [503, 'Tue, 01 Jan 2030 00:00:30 GMT', { status: 'retry', afterMs: 30_000 }],
    [406, '60', { status: 'retry', afterMs: 60_000 }],
    [500, 'soon', { status: 'retry' }],
    [400, undefined, { status: 'failed' }],
    [301, undefined, { status: 'failed' }],
  ];
  for (const [status, retryAfter, expected] of answers) {
    it(`takes ${status} with Retry-After ${retryAfter} for "${expected.status}"`, async () => {
      service.answerNext({ status, headers: retryAfter && { 'retry-after': retryAfter } });
      const { reason: _, ...outcome } = await send();
      expect(outcome).to.eql(expected);
    });
  }

  it('fails when signed with another key than the browser subscribed to', async () => {
    const outcome = await send({}, { privateKey: newVapidKey() });
    expect(outcome).to.eql({ status: 'failed', reason: 'The push service answered 403' });
  });

  it("keeps a service's reason, unless it may quote the device's address", async () => {
    const { reason } = await send({}, { subject: 'mailto:admin@kith.invalid' });
    expect(reason).to.equal('The push service answered 403: BadJwtToken');
    service.answerNext({ status: 400, json: { message: `No ${browser.subscription.endpoint}` } });
    expect((await send()).reason).to.equal('The push service answered 400');
  });

  it('has a default subject that Apple takes', async () => {
    const subjects = [
      [{}, 'mailto:admin@example.com'],
      [{ PUBLIC_URL: 'https://localhost:8443' }, 'mailto:admin@example.com'],
      [{ PUBLIC_URL: 'https://club.example.org' }, 'https://club.example.org'],
      [{ CLIENT_URL: 'https://app.example.org' }, 'https://app.example.org'],
      [{ MAIL_FROM: 'Club <hello@example.org>' }, 'mailto:hello@example.org'],
    ];
    for (const [env, subject] of subjects) {
      expect(vapidSubject(readSettings(env))).to.equal(subject);
      expect(await send({}, { subject })).to.eql({ status: 'delivered' });
    }
  });

  it('signs once for many pushes, and again before that expires', async () => {
    let time = now();
    const sender = senderWith({ now: () => time });
    for (const hours of [0, 2, 9]) {
      time += hours * HOUR;
      await sender.send(browser.subscription, message);
    }
    const [first, second, third] = browser.received.map(({ authorization }) => authorization);
    expect(first).to.equal(second).and.not.equal(third);
  });

  it('sends nothing to a private address or past an untrusted certificate', async () => {
    const guarded = await send({}, { outbound: createOutbound({ allowPrivate: false, ca: service.ca }) });
    expect(guarded).to.eql({ status: 'failed', reason: 'The address leads to a private network' });
    expect(await send({}, { outbound: createOutbound({ allowPrivate: true }) })).to.include({
      status: 'retry',
    });
    expect(browser.received).to.eql([]);
  });

  it('refuses a wrong key or subject at start', () => {
    expect(() => senderWith({ privateKey: 'short' })).to.throw(OperatorError, 'VAPID');
    expect(() => senderWith({ subject: 'http://kith.example' })).to.throw(OperatorError, 'mailto:');
  });

  it('takes keys in either kind of base64', async () => {
    const { endpoint, ...keys } = browser.subscription;
    const [p256dh, auth] = [keys.p256dh, keys.auth].map((key) =>
      Buffer.from(key, 'base64url').toString('base64'),
    );
    expect(await senderWith().send({ endpoint, p256dh, auth }, message)).to.eql({ status: 'delivered' });
  });

  it('knows a malformed subscription', async () => {
    const { endpoint, p256dh, auth } = browser.subscription;
    const offCurve = Buffer.alloc(65, 4).toString('base64url');
    expect([p256dh, offCurve, auth, `${p256dh}!`, ''].filter(isP256dhKey)).to.eql([p256dh]);
    expect([auth, p256dh, auth.slice(2), ''].filter(isAuthSecret)).to.eql([auth]);
    expect([endpoint, endpoint.replace('https', 'http'), ''].filter(isPushEndpoint)).to.eql([endpoint]);
    expect(await senderWith().send({ endpoint, p256dh: offCurve, auth }, message)).to.include({
      status: 'failed',
    });
  });

  it('retries after silence', async () => {
    const silent = await startPushService();
    silent.answerNext('silence');
    const sender = senderWith({
      outbound: createOutbound({ allowPrivate: true, ca: silent.ca }),
      timeoutMs: 50,
    });
    const outcome = await sender.send(silent.subscribe(sender.publicKey).subscription, message);
    await silent.stop();
    expect(outcome).to.eql({ status: 'retry', reason: 'The address did not answer in time' });
  });
});
