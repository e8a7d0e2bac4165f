// Two pages in Chromium, on another origin than the API, call each other with the stock SignalR bundle and
// open a WebRTC data channel through the hub. There is no STUN server, and only loopback is offered.
// Usage: npx tsx checks/browser-call.ts   (Chromium comes from CHROMIUM_BIN, or else from PATH)

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import type { Browser, Page } from 'playwright-core';
import { befriend } from '../test/support/actions.ts';
import { launchChromium } from '../test/support/chromium.ts';
import { cleanUp } from '../test/support/postgres.ts';
import { TestService } from '../test/support/service.ts';
import { check, printTally } from './support/tally.ts';

const SIGNALR = createRequire(import.meta.url).resolve('@microsoft/signalr/dist/browser/signalr.js');

const PAGE = `<!doctype html><title>Call</title><script>
const seen = { messages: [] };
let hub, peer, channel, api;

async function signIn(origin, token) {
  api = async (method, path, body) => {
    const headers = { authorization: 'Bearer ' + token, 'content-type': 'application/json' };
    const answer = await (await fetch(origin + path, { method, headers, body: JSON.stringify(body) })).json();
    if (!answer.success) throw new Error(answer.error.message);
    return answer.data;
  };
  hub = new signalR.HubConnectionBuilder().withUrl(origin + '/hubs/chat', { accessTokenFactory: () => token }).build();
  hub.on('IncomingCall', (call) => { seen.incoming = call; });
  hub.on('CallUpdated', (call) => {
    seen.status = call.status;
    if (call.endedAt) peer?.close();
  });
  hub.on('CallSignal', ({ callId, fromUserId, signal }) => { onSignal(callId, fromUserId, signal); });
  await hub.start();
}

async function prepare(callId, otherId) {
  const { iceServers } = await api('GET', '/api/Call/ice-servers');
  peer = new RTCPeerConnection({ iceServers });
  peer.onicecandidate = ({ candidate }) => {
    if (candidate?.address === '127.0.0.1') hub.invoke('CallSignal', callId, otherId, { candidate });
  };
  channel = peer.createDataChannel('talk', { negotiated: true, id: 0 });
  channel.onmessage = ({ data }) => seen.messages.push(data);
}

async function describe(callId, otherId, description) {
  await Promise.all([peer.setLocalDescription(description), hub.invoke('CallSignal', callId, otherId, { description })]);
}

async function onSignal(callId, fromUserId, { description, candidate }) {
  if (candidate) return peer.addIceCandidate(candidate);
  await peer.setRemoteDescription(description);
  if (description.type === 'offer') await describe(callId, fromUserId, await peer.createAnswer());
}

async function offeredAddresses() {
  const stats = [...(await peer.getStats()).values()];
  const offered = stats.filter((each) => each.type === 'remote-candidate' && each.candidateType !== 'prflx');
  return [...new Set(offered.map(({ address }) => address))].join();
}
</script>`;

const site = createServer((_request, response) => response.setHeader('content-type', 'text/html').end(PAGE));
await once(site.listen(0, '127.0.0.1'), 'listening');
const { port } = site.address() as AddressInfo;
const allowedOrigin = `http://127.0.0.1:${port}`;

const service = new TestService();
const pageErrors: string[] = [];

async function openPage(browser: Browser, origin: string): Promise<Page> {
  // A page that may use the microphone is given real addresses, and not names that need multicast DNS.
  const page = await browser.newPage({ permissions: ['microphone'] });
  page.setDefaultTimeout(20_000);
  page.on('pageerror', (error) => pageErrors.push(error.message));
  await page.goto(origin);
  await page.addScriptTag({ path: SIGNALR });
  return page;
}

const until = (pages: Page[], condition: string): Promise<unknown> =>
  Promise.all(pages.map((page) => page.waitForFunction(condition, undefined, { polling: 50 })));

async function checkCall(browser: Browser): Promise<void> {
  const [ann, bob] = await service.members('ann', 'bob');
  await befriend(ann, bob);
  const [caller, callee] = [await openPage(browser, allowedOrigin), await openPage(browser, allowedOrigin)];
  const both = [caller, callee];
  let callId = '';

  await check('both pages connect to the hub from another origin', async () => {
    assert.notEqual(await caller.evaluate('location.origin'), new URL(service.url).origin);
    await caller.evaluate(`signIn('${service.url}', '${ann.token}')`);
    await callee.evaluate(`signIn('${service.url}', '${bob.token}')`);
  });
  await check('a page on an origin that is not allowed cannot', async () => {
    const outsider = await openPage(browser, `http://localhost:${port}`);
    await assert.rejects(outsider.evaluate(`signIn('${service.url}', '${ann.token}')`), /negotiation/);
  });
  await check('a call rings on the other page', async () => {
    callId = await caller.evaluate(
      `api('POST', '/api/Call', { recipientId: '${bob.id}' }).then(({ id }) => id)`,
    );
    await until([callee], `seen.incoming?.id === '${callId}'`);
  });
  await check('both hear that it is answered', async () => {
    await callee.evaluate(`prepare('${callId}', seen.incoming.callerId)`);
    await callee.evaluate(`api('POST', '/api/Call/${callId}/accept')`);
    await until(both, `seen.status === 'Active'`);
  });
  await check('offer, answer and candidates open a data channel', async () => {
    await caller.evaluate(`prepare('${callId}', '${bob.id}')`);
    await caller.evaluate(`peer.createOffer().then((offer) => describe('${callId}', '${bob.id}', offer))`);
    await until(both, `channel.readyState === 'open'`);
  });
  await check('it carries text both ways', async () => {
    await caller.evaluate(`channel.send('Hello?')`);
    await callee.evaluate(`channel.send('Hello!')`);
    await until([callee], `seen.messages[0] === 'Hello?'`);
    await until([caller], `seen.messages[0] === 'Hello!'`);
  });
  await check('only loopback addresses were offered', async () => {
    const offered = await Promise.all(both.map((page) => page.evaluate('offeredAddresses()')));
    // A candidate whose packets arrive before its signal is listed as peer-reflexive, with no address.
    assert.deepEqual([...new Set(offered.filter(Boolean))], ['127.0.0.1']);
  });
  await check('hanging up ends it on both pages, and no script failed', async () => {
    await callee.evaluate(`api('POST', '/api/Call/${callId}/end')`);
    await until(both, `seen.status === 'Ended'`);
    assert.deepEqual(pageErrors, []);
  });
}

const browser = await launchChromium('--allow-loopback-in-peer-connection');
try {
  await service.create({ CORS_ORIGINS: allowedOrigin });
  await checkCall(browser).finally(() => service.destroy());
} finally {
  await browser.close();
  site.close();
  await cleanUp();
}
printTally();
