import { expect } from 'chai';
import { isExpoToken } from '../../src/platform/push/devices.ts';
import { createExpoSender } from '../../src/platform/push/expo.ts';
import { startExpo } from '../support/push.ts';

const message = { title: 'Hello', body: 'Grüße', data: { postId: '1' }, ttlSeconds: 60, urgency: 'high' };
const statuses = (outcomes) => outcomes.map(({ status }) => status);

describe('Expo push', () => {
  let time = 0;
  const clock = {
    now: () => time,
    sleep: async (milliseconds) => {
      time += milliseconds;
    },
  };
  let expo;
  let sender;
  const senderWith = (options) =>
    createExpoSender({ baseUrl: expo.baseUrl, accessToken: 'secret', ...clock, ...options });
  const send = (phones, changes = {}) =>
    sender.send(phones.map(({ token }) => ({ token, message: { ...message, ...changes } })));

  beforeEach(async () => {
    expo = await startExpo({ accessToken: 'secret', now: clock.now });
    sender = senderWith({});
  });
  afterEach(() => expo.stop());

  it('queues a message, and learns from its receipt that it was delivered', async () => {
    const phone = expo.install();
    const [outcome] = await send([phone], { topic: 'chat' });
    expect(outcome.status).to.equal('queued');
    expect(phone.received[0]).to.deep.include({ title: 'Hello', body: 'Grüße', data: message.data, ttl: 60 });
    expect(phone.received[0]).to.include({ priority: 'high' }).and.have.property('collapseId');
    expect(await sender.receipts([outcome.ticket])).to.eql([{ status: 'delivered' }]);
  });

  it('gives each phone its own outcome, in order, and quotes no token', async () => {
    const removed = expo.install();
    removed.uninstall();
    const troubled = ['MessageRateExceeded', 'InvalidCredentials'].map((ticketError) =>
      expo.install({ ticketError }),
    );
    const outcomes = await send([{ token: 'nonsense' }, removed, expo.install(), ...troubled]);
    expect(statuses(outcomes)).to.eql(['failed', 'gone', 'queued', 'retry', 'failed']);
    expect(outcomes[4].reason).to.equal('Expo reported InvalidCredentials');
  });

  it('reads trouble from receipts, and tells "ask again" from "send again"', async () => {
    const errors = ['DeviceNotRegistered', 'MessageRateExceeded', 'MessageTooBig'];
    const tickets = (await send(errors.map((receiptError) => expo.install({ receiptError })))).map(
      (o) => o.ticket,
    );
    expect(statuses(await sender.receipts([...tickets, 'not-yet']))).to.eql([
      'gone',
      'retry',
      'failed',
      'pending',
    ]);
    expo.answerNext({ status: 503 });
    expect(statuses(await sender.receipts(tickets))).to.eql(['pending', 'pending', 'pending']);
  });

  it('keeps to 100 a request and 600 a second, across calls', async () => {
    const phones = Array.from({ length: 1350 }, () => expo.install());
    const outcomes = [...(await send(phones.slice(0, 550))), ...(await send(phones.slice(550)))];
    expect(statuses(outcomes)).to.eql(phones.map(() => 'queued'));
    expect(expo.batches).to.have.length(14);
    const receipts = await sender.receipts(outcomes.map(({ ticket }) => ticket));
    expect(statuses(receipts)).to.eql(phones.map(() => 'delivered'));
  });

  it('does not let a token of another project fail the rest', async () => {
    const unknown = { token: 'ExpoPushToken[unknown]' };
    const phones = [expo.install(), expo.install({ project: '@other/app' }), expo.install()];
    expect(statuses(await send([...phones, unknown]))).to.eql(['queued', 'queued', 'queued', 'gone']);
    expect(phones.map(({ received }) => received.length)).to.eql([1, 1, 1]);
  });

  it('cuts a long body between characters, and fails data that cannot fit', async () => {
    const phone = expo.install();
    await send([phone], { body: '🇳🇿'.repeat(2000) });
    expect(phone.received[0].body).to.match(/^(🇳🇿){400,}…$/u);
    expect(statuses(await send([phone], { data: { big: 'x'.repeat(4096) } }))).to.eql(['failed']);
  });

  it('retries when Expo is busy, down, garbled or silent', async () => {
    const phones = [expo.install()];
    expo.answerNext(
      { status: 429, headers: { 'retry-after': '7' } },
      { status: 503 },
      { json: { data: [] } },
      'silence',
    );
    expect(await send(phones)).to.eql([{ status: 'retry', reason: 'Expo answered 429', afterMs: 7000 }]);
    expect(await send(phones)).to.eql([{ status: 'retry', reason: 'Expo answered 503' }]);
    expect(await send(phones)).to.eql([{ status: 'retry', reason: "Expo's answer could not be read" }]);
    sender = senderWith({ timeoutMs: 50 });
    expect(await send(phones)).to.eql([{ status: 'retry', reason: 'Expo did not answer in time' }]);
  });

  it('fails without the access token', async () => {
    sender = senderWith({ accessToken: undefined });
    expect(await send([expo.install()])).to.eql([
      { status: 'failed', reason: 'Expo answered 401 UNAUTHORIZED' },
    ]);
  });

  it('knows a token', () => {
    const good = ['ExponentPushToken[a-B_1]', 'ExpoPushToken[abc]'];
    const bad = ['', 'abc', 'ExpoPushToken[]', 'ExpoPushToken[a\u0000]', `ExpoPushToken[${'a'.repeat(300)}]`];
    expect([...good, ...bad].filter(isExpoToken)).to.eql(good);
  });
});
