import { createServer } from 'node:http';
import { expect } from 'chai';
import { Unavailable } from '../../src/platform/errors.ts';
import { createOutbound, RefusedAddress } from '../../src/platform/http/outbound.ts';
import { rejection } from '../support/eventually.ts';
import { serve } from '../support/loopback.ts';

describe('the guard on addresses that users supply', () => {
  const guarded = createOutbound({ allowPrivate: false });
  const open = createOutbound({ allowPrivate: true });
  const request = { headers: { 'x-kind': 'greeting' }, body: 'hello', timeoutMs: 10_000 };
  let server;
  let received;
  const at = (host) => `http://${host}:${server.port}/hook?a=1`;

  beforeEach(async () => {
    received = [];
    server = await serve(createServer(), ({ url, headers }, body) => {
      received.push([url, headers['x-kind'], String(body)]);
      return { status: 202 };
    });
  });
  afterEach(() => server.stop());

  for (const host of ['127.0.0.1', 'localhost', '127.1', '2130706433', '0x7f.0.0.1', '[::ffff:127.0.0.1]']) {
    it(`refuses the loopback server as ${host}, at registration and when sending`, async () => {
      for (const attempt of [() => guarded.check(at(host)), () => guarded.post(at(host), request)]) {
        const error = await rejection(attempt());
        expect(error).to.be.instanceOf(RefusedAddress);
        expect(error.message).to.include('private network');
      }
      expect(server.connections()).to.equal(0);
    });
  }

  it('calls it when private addresses are allowed', async () => {
    await open.check(at('127.0.0.1'));
    expect(await open.post(at('127.0.0.1'), request)).to.include({ status: 202 });
    expect(received).to.eql([['/hook?a=1', 'greeting', 'hello']]);
  });

  it('says what is wrong with a malformed address', async () => {
    const faults = [
      ['not an address', 'http://'],
      [at('127.0.0.1').replace('http', 'ftp'), 'http://'],
      [at('name:secret@127.0.0.1'), 'password'],
      [at('127.0.0.1') + 'x'.repeat(2048), 'longer'],
    ];
    for (const [address, fault] of faults) {
      expect((await rejection(open.check(address))).message).to.include(fault);
      expect(await rejection(open.post(address, request))).to.be.instanceOf(RefusedAddress);
    }
  });

  it('follows no redirect', async () => {
    server.answerNext({ status: 307, headers: { location: at('127.0.0.1') } });
    expect(await open.post(at('127.0.0.1'), request)).to.include({ status: 307 });
    expect(received).to.eql([]);
  });

  it('gives up on silence', async () => {
    server.answerNext('silence');
    const error = await rejection(open.post(at('127.0.0.1'), { ...request, timeoutMs: 50 }));
    expect(error).to.be.instanceOf(Unavailable);
    expect(error.message).to.include('in time');
  });
});
