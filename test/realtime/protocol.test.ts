import { once } from 'node:events';
import { request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { HttpTransportType, HubConnectionBuilder, LogLevel } from '@microsoft/signalr';
import { expect } from 'chai';
import express from 'express';
import { z } from 'zod';
import { HOUR, SECOND } from '../../src/platform/clock.ts';
import { presenceOf } from '../../src/platform/cluster/presence.ts';
import { drain, httpServer, listen } from '../../src/platform/http/server.ts';
import { hub, method } from '../../src/realtime/hub.ts';
import { HubServer } from '../../src/realtime/server.ts';
import { text } from '../../src/wire/fields.ts';
import { like, write } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { eventually, rejection } from '../support/eventually.ts';
import { connect } from '../support/hubs.ts';
import { useService } from '../support/service.ts';
import { frameOf, HANDSHAKE, openSocket, refusalOf } from '../support/sockets.ts';

const DIRECT = { skipNegotiation: true, transport: HttpTransportType.WebSockets };
const PING = { type: 6 };

describe('the SignalR protocol', () => {
  const kith = useService({
    ACCESS_TOKEN_TTL_SECONDS: '3600',
    REFRESH_TOKEN_TTL_SECONDS: String(3 * 3600),
    MAX_HUB_CONNECTIONS: '3',
    RATE_LIMIT_HUB: '10',
  });
  let ann;

  beforeEach(async () => {
    ann = await kith.member('ann');
  });

  const address = (base = `${kith.url}/hubs/notification`) => `${base}?access_token=${ann.token}`;

  async function greeted(url = address()) {
    const client = await openSocket(url);
    client.send(HANDSHAKE);
    expect(await client.heard(() => true)).to.deep.equal({});
    return client;
  }

  async function expectClosed(client, words) {
    await client.closed;
    expect(client.received.at(-1).error).to.include(words);
  }

  describe('connecting', () => {
    it('takes the token in the query to negotiate, and for no other route', async () => {
      const { token } = await kith.member();
      const negotiate = (given) =>
        statusOf(kith.anonymous.post(`/hubs/chat/negotiate?access_token=${given}`));
      expect([await negotiate(token), await negotiate('wrong')]).to.deep.equal([200, 401]);
      expect(await statusOf(kith.anonymous.get(`/api/Authentication/me?access_token=${token}`))).to.equal(
        401,
      );
      expect(JSON.stringify(kith.logs)).not.to.include(token);
    });

    it('serves the stock client on both paths, with or without negotiation', async () => {
      const clients = [
        await connect(ann, '/hubs/notification'),
        await connect(ann, `/notificationHub?userId=${ann.id.toUpperCase()}`),
        await connect(ann, '/HUBS/Notification', DIRECT),
      ];
      await like(await kith.member('bob'), await write(ann));
      for (const client of clients)
        await client.heard('ReceiveNotification', ({ type }) => type === 'PostLiked');
    });

    it('refuses as a route does, and logs no token', async () => {
      const bob = await kith.member('bob');
      for (const [url, expected] of [
        [`${kith.url}/hubs/notification`, 401],
        [`${address()}x`, 401],
        [`${address()}&userId=${bob.id}`, 403],
        [`${address()}&userId=bob`, 400],
        [address(`${kith.url}/hubs/nothing`), 404],
      ]) {
        const { status, success, headers } = await refusalOf(url);
        expect([status, success]).to.deep.equal([expected, false]);
        expect(headers).to.include.keys('x-ratelimit-remaining', 'x-request-id');
      }
      expect(await statusOf(ann.post(`/notificationHub/negotiate?userId=${bob.id}`))).to.equal(403);
      expect(JSON.stringify(kith.logs)).to.include('socket refused').and.not.include(ann.token);
    });

    it("caps a member's connections, and frees the place of one that leaves", async () => {
      const [first] = [await greeted(), await greeted(), await openSocket(address())];
      expect((await refusalOf(address())).status).to.equal(409);
      first.socket.close();
      await first.closed;
      await eventually(greeted);
    });

    it('limits how often a member connects', async () => {
      for (let n = 0; n < 10; n++) await refusalOf(address(`${kith.url}/hubs/nothing`));
      const { status, headers } = await refusalOf(address());
      expect([status, Number(headers['retry-after']) > 0]).to.deep.equal([429, true]);
    });

    it('wants a handshake for JSON, first and soon', async () => {
      const [wrong, silent] = [await openSocket(address()), await openSocket(address())];
      wrong.send({ protocol: 'messagepack', version: 1 });
      await expectClosed(wrong, 'json protocol');
      kith.kith.hubServer.tick(10 * SECOND);
      await expectClosed(silent, 'No handshake');
    });
  });

  describe('ending', () => {
    it('comes with the session, and spares the other sessions', async () => {
      const [leaving, staying] = [await connect(ann), await connect(await kith.logIn(ann))];
      const post = await write(ann);
      await dataOf(ann.post('/api/Authentication/logout'));
      expect((await leaving.closed).message).to.include('session has ended');
      await like(await kith.member('bob'), post);
      await staying.heard('ReceiveNotification', ({ type }) => type === 'PostLiked');
      expect(leaving.all('ReceiveNotification').map(({ type }) => type)).not.to.include('PostLiked');
      expect((await refusalOf(address())).status).to.equal(401);
    });

    it('does not come with the token, but with a session that nobody renews', async () => {
      const [ann, bo] = await kith.members('ann', 'bo');
      const post = await write(ann);
      const [renewed, lapsed] = [await connect(ann), await connect(bo)];
      await connect(ann, '/hubs/onlineusers');
      kith.clock.advance(2 * HOUR);
      kith.kith.hubServer.tick(0);
      const refresh = { refreshToken: ann.refreshToken };
      await dataOf(kith.anonymous.post('/api/Authentication/refresh-token', refresh));

      kith.clock.advance(2 * HOUR);
      kith.kith.hubServer.tick(0);
      expect((await lapsed.closed).message).to.include('session has ended');
      await like(await kith.member(), post);
      await renewed.heard('ReceiveNotification', ({ type }) => type === 'PostLiked');
      await eventually(async () => {
        const { connectedUntil } = await presenceOf(kith.services.db, ann.id);
        expect(new Date(connectedUntil)).to.be.above(kith.clock.now());
      });
    });

    it('comes after pings have gone unanswered', async () => {
      const client = await greeted();
      kith.kith.hubServer.tick(15 * SECOND);
      await client.heard(({ type }) => type === PING.type);
      kith.kith.hubServer.tick(60 * SECOND);
      expect(await client.closed).to.equal(1006);
    });

    for (const [what, frames, words] of [
      ['an oversized message', [frameOf({ ...PING, padding: 'x'.repeat(64 * 1024) })], '65536 bytes'],
      ['a message that never ends', Array(3).fill('x'.repeat(30_000)), '65536 bytes'],
      ['broken JSON', ['{\u001e'], 'not valid JSON'],
      ['a message without a type', [frameOf(null)], 'no type'],
      ['a flood of messages', [frameOf(...Array(2001).fill(PING))], 'Too many'],
      ['a flood of empty frames', Array(10_000).fill(''), 'Too many'],
    ]) {
      it(`comes with ${what}`, async () => {
        const client = await greeted();
        for (const frame of frames) client.socket.send(frame);
        await expectClosed(client, words);
      });
    }

    it('comes with a huge frame, unread', async () => {
      const client = await greeted();
      client.socket.send('x'.repeat(300_000));
      expect(await client.closed).to.equal(1009);
    });
  });

  describe('on a hub with methods', () => {
    const said = [];
    const connections = new Set();
    let gate, server, hubServer, url;

    const echoHub = hub(['/echo'], 'Says back what it is told', {
      events: {},
      methods: {
        Echo: method({
          summary: 'Echo',
          args: () => z.object({ words: text(10) }),
          result: z.string(),
          async handle({ args }) {
            await gate;
            said.push(args.words);
            return args.words;
          },
        }),
      },
      connected: async (connection) => void connections.add(connection),
      disconnected: async (connection) => void connections.delete(connection),
    });
    const echo = (words) => ({ type: 1, target: 'Echo', arguments: [words], invocationId: words });
    const serverSide = () => [...connections].find(({ caller }) => caller.id === ann.id);

    before(async () => {
      hubServer = new HubServer(kith.services, [echoHub]);
      server = httpServer(express().use((request, response) => request.pipe(response)));
      server.on('upgrade', (...upgrade) => hubServer.upgrade(...upgrade));
      url = `http://127.0.0.1:${await listen(server, '127.0.0.1', 0)}/echo`;
    });
    after(() => Promise.all([drain(server), hubServer.stop()]));

    it("answers the stock client's calls, and stays open after those that fail", async () => {
      const client = new HubConnectionBuilder()
        .withUrl(url, { ...DIRECT, accessTokenFactory: () => ann.token })
        .configureLogging(LogLevel.None)
        .build();
      await client.start();
      const failureOf = async (...call) => (await rejection(client.invoke(...call))).message;
      expect(await failureOf('constructor')).to.match(/^NOT_FOUND/);
      expect(await failureOf('Echo', 'far too many words')).to.match(/^VALIDATION_ERROR: words/);
      expect(await failureOf('Echo', 'one', 'two')).to.match(/^VALIDATION_ERROR/);
      for (let call = 4; call <= 10; call++) expect(await client.invoke('echo', 'hello')).to.equal('hello');
      expect(await failureOf('Echo', 'hello')).to.match(/^RATE_LIMIT_EXCEEDED/);
      await client.stop();
    });

    it('reads messages however they are cut into frames, and answers in order', async () => {
      const client = await openSocket(address(url));
      const stream = frameOf(HANDSHAKE, echo('one'), PING, echo('two'));
      for (const frame of stream.match(/.{1,50}/gs)) client.socket.send(frame);
      await client.heard(({ result }) => result === 'two');
      expect(client.received.map(({ result }) => result)).to.deep.equal([undefined, 'one', 'two']);
    });

    it('carries out what a client sent just before it left', async () => {
      const client = await greeted(address(url));
      gate = client.closed.then(() => dataOf(ann.get('/api/health')));
      client.send(echo('last'), echo('words'));
      client.socket.close();
      await eventually(() => expect(serverSide()).to.equal(undefined));
      expect(said.slice(-2)).to.deep.equal(['last', 'words']);
    });

    it('drops a client that stops reading', async () => {
      const client = await greeted(address(url));
      const connection = serverSide();
      client.socket.pause();
      const frame = frameOf({ ...PING, padding: 'x'.repeat(64 * 1024) });
      for (let sent = 0; sent < 500 && serverSide(); sent++) connection.send(frame);
      expect(serverSide()).to.equal(undefined);
      client.socket.terminate();
    });

    it('leaves a request that only offers HTTP/2 to the routes', async () => {
      const headers = { connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c', 'http2-settings': '' };
      const [response] = await once(request(url, { method: 'POST', headers }).end('Hello'), 'response');
      expect([response.statusCode, String(await buffer(response))]).to.deep.equal([200, 'Hello']);
    });
  });
});
