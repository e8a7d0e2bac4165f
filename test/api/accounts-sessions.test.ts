import { expect } from 'chai';
import jwt from 'jsonwebtoken';
import sinon from 'sinon';
import { grantRole, revokeRole } from '../../src/commands/accounts/roles.ts';
import { newCommand } from '../../src/commands/engine/command.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../src/platform/clock.ts';
import { Unavailable } from '../../src/platform/errors.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { marker, PASSWORD, useService } from '../support/service.ts';

describe('sessions', () => {
  const kith = useService({ ACCESS_TOKEN_TTL_SECONDS: '', REFRESH_TOKEN_TTL_SECONDS: '' });
  afterEach(() => sinon.restore());

  const call = (action, body) => kith.anonymous.post(`/api/Authentication/${action}`, body);
  const refresh = ({ refreshToken }) => call('refresh-token', { refreshToken });
  const me = ({ token }) =>
    kith.anonymous.get('/api/Authentication/me', { authorization: `bearer ${token}` });
  const newcomer = (fields = {}) => ({
    email: `${marker()}@example.com`,
    username: marker(),
    password: PASSWORD,
    fullName: 'Ann van Dam',
    ...fields,
  });

  describe('signing up', () => {
    it('signs the member in, as a plain user', async () => {
      const { status, data } = await call(
        'register',
        newcomer({ email: ' Ann@Example.com ', username: ' Ann_D ', roles: ['Admin'] }),
      );
      expect([status, data.expiresIn]).to.deep.equal([201, 3600]);
      expect(await dataOf(me(data))).to.deep.include({
        id: data.user.id,
        username: 'Ann_D',
        firstName: 'Ann',
        lastName: 'van Dam',
        roles: ['User'],
      });
      expect(await statusOf(call('login', { email: 'aNN@example.COM ', password: PASSWORD }))).to.equal(200);
    });

    it('names the field that is wrong', async () => {
      for (const [field, value] of [
        ['email', 'ann@'],
        ['username', 'an'],
        ['username', 'a'.repeat(21)],
        ['username', 'änn'],
        ['password', 'seven77'],
        ['password', 'p'.repeat(257)],
        ['fullName', ' '],
        ['timeZone', 'Mars/Olympus'],
        ['dateOfBirth', '2001-02-30'],
        ['dateOfBirth', '2999-01-01'],
      ]) {
        const { status, error } = await call('register', newcomer({ [field]: value }));
        expect(status, value).to.equal(400);
        expect(error.details, value).to.have.keys(field);
      }
    });

    it('refuses a taken email or username in any case, and holds nothing for the loser', async () => {
      const ann = await kith.member('ann');
      const second = newcomer();
      for (const field of ['email', 'username']) {
        const { status, error } = await call('register', { ...second, [field]: ann[field].toUpperCase() });
        expect([status, Object.keys(error.details)]).to.deep.equal([409, [field]]);
      }
      expect(await statusOf(call('register', second))).to.equal(201);
    });

    it('lets one of several racing sign-ups win', async () => {
      for (const shared of [{ email: `${marker()}@example.com` }, { username: marker() }]) {
        const statuses = await Promise.all(
          [1, 2, 3, 4].map(() => statusOf(call('register', newcomer(shared)))),
        );
        expect(statuses).to.have.members([201, 409, 409, 409]);
      }
    });

    it('frees the names of a sign-up that never finished, but never those of a member', async () => {
      const identity = newcomer();
      const append = sinon.stub(kith.services.store, 'append').rejects(new Unavailable('The log is down.'));
      expect(await statusOf(call('register', identity))).to.equal(503);
      append.restore();
      expect(await statusOf(call('login', identity))).to.equal(401);
      kith.clock.advance(MINUTE + SECOND);
      expect(await statusOf(call('register', identity))).to.equal(201);
      kith.clock.advance(MINUTE + SECOND);
      expect(await statusOf(call('register', identity))).to.equal(409);
      expect(await statusOf(call('login', identity))).to.equal(200);
    });
  });

  describe('signing in', () => {
    it('answers a wrong password and an unknown email alike', async () => {
      const { email } = await kith.member();
      const wrong = await call('login', { email, password: `${PASSWORD} ` });
      const unknown = await call('login', { email: 'nobody@example.com', password: PASSWORD });
      expect([wrong.status, wrong.body]).to.deep.equal([401, unknown.body]);
    });

    it('takes a password however the keyboard composes its accents', async () => {
      const { email } = await kith.member('ann', { password: 'crème brûlée'.normalize('NFC') });
      expect(await statusOf(call('login', { email, password: 'crème brûlée'.normalize('NFD') }))).to.equal(
        200,
      );
    });

    it('takes no token that Kith did not sign for the purpose', async () => {
      const ann = await kith.member();
      const claims = jwt.decode(ann.token);
      for (const token of [
        jwt.sign(claims, 'another secret'),
        jwt.sign(claims, '', { algorithm: 'none' }),
        ann.refreshToken,
      ]) {
        expect(await statusOf(me({ token }))).to.equal(401);
      }
      expect(await statusOf(refresh({ refreshToken: ann.token }))).to.equal(401);
    });
  });

  describe('refreshing', () => {
    it('replaces an expired access token, until the refresh token expires too', async () => {
      const ann = await kith.member();
      kith.clock.advance(HOUR);
      expect(await statusOf(me(ann))).to.equal(401);
      const renewed = await dataOf(refresh(ann));
      expect(await statusOf(me(renewed))).to.equal(200);
      kith.clock.advance(7 * DAY);
      expect(await statusOf(refresh(renewed))).to.equal(401);
    });

    it('serves a client that keeps its first refresh token', async () => {
      const ann = await kith.member();
      for (let day = 0; day < 3; day++) {
        expect(await statusOf(me(await dataOf(refresh(ann))))).to.equal(200);
        kith.clock.advance(DAY);
      }
    });

    it('ends the session when a token is seen over 30 seconds after its successor was used', async () => {
      const ann = await kith.member();
      const elsewhere = await kith.logIn(ann);
      const latest = await dataOf(refresh(await dataOf(refresh(ann))));
      kith.clock.advance(20 * SECOND);
      await Promise.all([dataOf(refresh(ann)), dataOf(refresh(ann))]);
      kith.clock.advance(11 * SECOND);
      expect(await statusOf(refresh(ann))).to.equal(401);
      expect([await statusOf(me(latest)), await statusOf(refresh(latest))]).to.deep.equal([401, 401]);
      expect(await statusOf(me(elsewhere))).to.equal(200);
    });
  });

  it('ends one session on logout, or all of them', async () => {
    const ann = await kith.member();
    const [phone, tablet] = [await kith.logIn(ann), await kith.logIn(ann)];
    const standing = (session) => Promise.all([me(session), refresh(session)].map(statusOf));
    await dataOf(ann.post('/api/Authentication/logout'));
    expect([await standing(ann), await standing(phone)]).to.deep.equal([
      [401, 401],
      [200, 200],
    ]);
    await dataOf(phone.post('/api/Authentication/logout', { allDevices: true }));
    expect([await standing(phone), await standing(tablet)]).to.deep.equal([
      [401, 401],
      [401, 401],
    ]);
  });

  it('applies a change of role to the tokens already out', async () => {
    const ann = await kith.member();
    const change = (how, role) => how(newCommand(kith.services, undefined), { memberId: ann.id, role });
    const notify = () =>
      statusOf(
        ann.post('/api/notification', { userId: ann.id, type: 'General', title: 'Hi', message: 'There' }),
      );
    await change(grantRole, 'Moderator');
    expect(await notify()).to.equal(403);
    await change(grantRole, 'Admin');
    expect(await notify()).to.equal(201);
    await change(revokeRole, 'Admin');
    expect(await notify()).to.equal(403);
  });
});
