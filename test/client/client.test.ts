import { HubConnectionBuilder, LogLevel } from '@microsoft/signalr';
import { expect } from 'chai';
import { createKith, dataOf, KithError } from '../../src/client/index.ts';
import { jpeg } from '../support/media.ts';
import { useService } from '../support/service.ts';

const ME = '/api/Authentication/me';
const REFRESH = '/api/Authentication/refresh-token';
const HOUR = 3_600_000;

describe('the typed client', () => {
  const kith = useService({ ACCESS_TOKEN_TTL_SECONDS: '3600' });

  /** A signed-in client that records what it sends and stores. `intercept` may answer in the server's place. */
  async function signedIn(intercept = () => undefined) {
    const member = await kith.member();
    const sent = [];
    const stored = [];
    const client = createKith({
      url: `${kith.url}/`,
      onTokens: (tokens) => stored.push(tokens),
      async fetch(request) {
        const { pathname } = new URL(request.url);
        sent.push(pathname);
        return (await intercept(pathname)) ?? fetch(request);
      },
    });
    const { email, password } = member;
    await dataOf(client.POST('/api/Authentication/login', { body: { email, password } }));
    return { member, client, stored, count: (path) => sent.filter((each) => each === path).length };
  }

  const failureOf = (call) => dataOf(call).then(expect.fail, (error) => error);

  it('refreshes once for concurrent calls, and sends their bodies again', async () => {
    const { member, client, stored, count } = await signedIn();
    kith.clock.advance(2 * HOUR);
    const params = { path: { userId: member.id } };
    const captions = ['a', 'b', 'c', 'd', 'e'];
    const posts = await Promise.all(
      captions.map((caption) =>
        dataOf(client.POST('/api/Post/users/{userId}', { params, body: { caption } })),
      ),
    );
    expect(posts.map(({ caption }) => caption)).to.deep.equal(captions);
    expect(count(REFRESH)).to.equal(1);
    expect(stored).to.have.length(2);
    expect(stored[1]).to.deep.equal(client.tokens());
  });

  it('goes on from stored tokens, and renews them before a hub needs them', async () => {
    const { client } = await signedIn();
    kith.clock.advance(2 * HOUR);
    const resumed = createKith({ url: kith.url, tokens: { ...client.tokens(), renewAt: Date.now() } });
    const hub = resumed.hub('/hubs/onlineusers', new HubConnectionBuilder().configureLogging(LogLevel.None));
    await hub.start();
    expect(await hub.invoke('GetOnlineUsers')).to.deep.equal([]);
    await hub.stop();
  });

  it("takes over another tab's tokens, and does not report them back", async () => {
    const [first, second] = [await signedIn(), await signedIn()];
    first.client.setTokens(second.client.tokens());
    expect((await dataOf(first.client.GET(ME))).id).to.equal(second.member.id);
    expect(first.stored).to.have.length(1);
  });

  it('signs out when the session has been ended elsewhere', async () => {
    const { member, client, stored } = await signedIn();
    await member.post('/api/Authentication/logout', { allDevices: true });
    expect(await failureOf(client.GET(ME))).to.include({ status: 401, code: 'UNAUTHORIZED' });
    expect(stored.slice(1)).to.deep.equal([undefined]);
  });

  it('keeps the session through an outage of the refresh', async () => {
    let isDown = true;
    const { member, client } = await signedIn((path) =>
      isDown && path === REFRESH ? new Response('Bad gateway', { status: 502 }) : undefined,
    );
    kith.clock.advance(2 * HOUR);
    expect(await failureOf(client.GET(ME))).to.include({ status: 502, code: undefined });
    isDown = false;
    expect((await dataOf(client.GET(ME))).id).to.equal(member.id);
  });

  it('lets a sign-in stand that overtakes a refresh', async () => {
    let other;
    const { client } = await signedIn(async (path) => {
      if (path !== REFRESH) return;
      other = await kith.member();
      await client.POST('/api/Authentication/login', {
        body: { email: other.email, password: other.password },
      });
    });
    kith.clock.advance(2 * HOUR);
    // The first member's call must not be sent again in the second one's name.
    expect((await client.GET(ME)).response.status).to.equal(401);
    expect((await dataOf(client.GET(ME))).id).to.equal(other.id);
  });

  it('tries a wrong password once only', async () => {
    const { client, count } = await signedIn();
    const path = '/api/Authentication/change-password';
    const body = { currentPassword: 'not the password', newPassword: 'another long password' };
    expect(await failureOf(client.POST(path, { body }))).to.include({ status: 401 });
    expect([count(path), count(REFRESH)]).to.deep.equal([1, 0]);
    expect(client.tokens()).not.to.equal(undefined);
  });

  it('sends a body with files as a form', async () => {
    const { member, client } = await signedIn();
    const file = new File([await jpeg()], 'photo.jpg');
    const body = { caption: 'Two', visibility: undefined, mediaFiles: [file, file] };
    const post = await dataOf(
      client.POST('/api/Post/users/{userId}', { params: { path: { userId: member.id } }, body }),
    );
    expect([post.caption, post.media.length]).to.deep.equal(['Two', 2]);
  });

  it('throws a failure with its fields and request id', async () => {
    const error = await failureOf(
      createKith({ url: kith.url }).POST('/api/Authentication/login', { body: {} }),
    );
    expect(error).to.be.instanceOf(KithError).and.include({ status: 400, code: 'VALIDATION_ERROR' });
    expect(error.details).to.have.keys('email', 'password');
    expect(error.requestId).to.be.a('string');
  });
});
