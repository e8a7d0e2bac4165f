import { expect } from 'chai';
import sinon from 'sinon';
import { HOUR } from '../../src/platform/clock.ts';
import { write } from '../support/actions.ts';
import { tell } from '../support/chat.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { connect } from '../support/hubs.ts';
import { PASSWORD, useService } from '../support/service.ts';

describe('with an allowance spent', () => {
  const kith = useService({
    RATE_LIMIT_USER: '6',
    RATE_LIMIT_ANONYMOUS: '6',
    ACCESS_TOKEN_TTL_SECONDS: '3600',
  });
  async function spend(client, headers) {
    while ((await statusOf(client.get('/api/Blog', headers))) !== 429);
  }

  it('a member can still protect themselves, reconnect and record views', async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const [post, { conversationId }] = [await write(bob), await tell(bob, ann)];
    const other = await kith.logIn(ann);
    await spend(ann);

    await connect(ann, '/hubs/chat');
    await dataOf(ann.post(`/api/Post/${post.id}/views`));
    await dataOf(
      ann.post('/api/Moderation/report', { targetType: 'Post', targetId: post.id, reason: 'Unkind' }),
    );
    await dataOf(ann.post(`/api/Chat/conversations/${conversationId}/mute`));
    await dataOf(ann.post('/api/Friendship/block', { toUserId: bob.id }));
    await dataOf(other.post('/api/Authentication/logout'));
    await dataOf(ann.get('/api/Authentication/sessions'));
    await dataOf(
      ann.post('/api/Authentication/change-password', {
        currentPassword: PASSWORD,
        newPassword: 'another long one',
      }),
    );
    await dataOf(ann.post('/api/Authentication/close-account', { password: 'another long one' }));
    await kith.runWaitingJobs();
  });

  it('those at an address still learn that a token has expired, renew it and open mailed links', async () => {
    const { token, refreshToken } = await kith.member();
    kith.clock.advance(2 * HOUR);
    const { anonymous } = kith;
    await spend(anonymous);
    expect(
      await statusOf(anonymous.get('/api/Authentication/me', { authorization: `Bearer ${token}` })),
    ).to.equal(401);
    await dataOf(anonymous.post('/api/Authentication/refresh-token', { refreshToken }));
    for (const purpose of ['verify-email', 'reset-password']) {
      expect(await statusOf(anonymous.get(`/account/${purpose}?token=x`))).to.equal(400);
      expect(await statusOf(anonymous.post(`/api/Authentication/${purpose}`, { token: 'x' }))).to.equal(400);
    }
  });

  it('a visitor behind a proxy on the same machine does not shut out the next', async () => {
    await spend(kith.anonymous, { 'x-forwarded-for': '192.0.2.1' });
    expect(await statusOf(kith.anonymous.get('/api/Blog', { 'x-forwarded-for': '192.0.2.2' }))).to.equal(200);
  });

  it('a mailed link that was cut off, or fails, is answered with a page', async () => {
    const typeOf = async (call) => `${(await call).status} ${(await call).headers.get('content-type')}`;
    for (const address of [
      '/account/reset-pass',
      '/account/verify-email?tok',
      '/account/reset-password?token=%00',
      '/api/EmailCampaign/unsubscribe?to',
    ])
      expect(await typeOf(kith.anonymous.get(address)), address).to.match(/^400 text\/html/);
    const use = sinon
      .stub(kith.services.limits, 'use')
      .resolves({ isAllowed: false, limit: 1, remaining: 0, secondsLeft: 5 });
    expect(
      await typeOf(kith.anonymous.get('/account/reset-password?token=x')).finally(() => use.restore()),
    ).to.match(/^429 text\/html/);
  });
});
