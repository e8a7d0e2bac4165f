import { randomUUID } from 'node:crypto';
import { expect } from 'chai';
import { grantRole } from '../../src/commands/accounts/roles.ts';
import { execute } from '../../src/commands/engine/execute.ts';
import * as Member from '../../src/domain/accounts/member.ts';
import * as Pictures from '../../src/domain/accounts/pictures.ts';
import * as Profile from '../../src/domain/accounts/profile.ts';
import { DAY, MINUTE, SECOND } from '../../src/platform/clock.ts';
import { stake } from '../../src/vault/claims.ts';
import { erase } from '../../src/vault/erasure.ts';
import { forgetMember } from '../../src/vault/member-secrets.ts';
import { AUTH, useAccounts } from '../support/accounts.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { decider, event } from '../support/decider.ts';
import { marker } from '../support/service.ts';

describe('a member', () => {
  const memberId = randomUUID();
  const registered = event('MemberRegistered', {
    memberId,
    username: 'ann',
    firstName: 'Ann',
    lastName: 'Lee',
    fullName: 'Ann Lee',
  });
  const closed = event('AccountClosed', { memberId });
  const purged = event('MemberDataPurged', { memberId });
  const standing = decider(Member.stream(memberId));
  const profile = decider(Profile.stream(memberId));

  it('closes once, and is purged again only when closed', () => {
    standing(registered)
      .when((state) => Member.close(state, memberId))
      .emits(closed, purged);
    standing(registered, closed, purged)
      .when((state) => Member.close(state, memberId))
      .emits();
    standing(registered)
      .when((state) => Member.purgeAgain(state, memberId))
      .emits();
    standing(registered, closed, purged)
      .when((state) => Member.purgeAgain(state, memberId))
      .emits(purged);
  });

  it('takes no other event once closed', () => {
    const gone = profile(registered, closed, purged);
    gone.when((state) => Profile.change(state, memberId, { bio: 'x' })).refuses('NOT_FOUND');
    gone.when((state) => Profile.verifyEmail(state, memberId)).refuses('NOT_FOUND');
    gone.when((state) => Profile.abandonUsername(state, memberId, 'other')).emits();
  });

  it('cannot finish a change of username once its claim has been abandoned', () => {
    const rename = (state) => Profile.change(state, memberId, { username: 'anna' }, 0);
    profile(registered)
      .when(rename)
      .emits(event('ProfileChanged', { memberId, changes: { username: 'anna' } }));
    profile(registered, event('UsernameAbandoned', { memberId })).when(rename).refuses('CONFLICT');
  });
});

describe('members', () => {
  const { kith, system, resetToken, told, withTwoFactor, external, stranger } = useAccounts();

  describe('the profile', () => {
    const rename = (member, username) => statusOf(member.put(`${AUTH}/update-profile`, { username }));

    it('changes only what is sent, shows at once, and tells of real changes', async () => {
      const [ann, bob] = await kith.members('ann', 'bob');
      const changes = { firstName: 'Anna', bio: 'Hello', timeZone: 'Asia/Kolkata' };
      await dataOf(ann.put(`${AUTH}/update-profile`, changes));
      expect(await dataOf(ann.put(`${AUTH}/update-profile`, changes))).to.include({
        ...changes,
        fullName: 'Anna Test',
      });
      const about = (body) => ann.put(`${AUTH}/update-about-info`, body);
      await dataOf(
        about({ work: 'Baker', location: 'Pune', website: 'example.com/a', dateOfBirth: '1990-02-03' }),
      );
      expect(await dataOf(about({ location: '', work: null }))).to.include({ dateOfBirth: '1990-02-03' });
      expect(await dataOf(bob.get(`${AUTH}/user/${ann.id}`)))
        .to.include({
          fullName: 'Anna Test',
          work: 'Baker',
          location: null,
          website: 'https://example.com/a',
        })
        .and.not.have.property('dateOfBirth');
      for (const bad of [{ website: 'javascript:alert(1)' }, { dateOfBirth: '2999-01-01' }]) {
        expect(await statusOf(about(bad))).to.equal(400);
      }
      expect(await told(ann, 'AccountUpdated')).to.have.length(3);
    });

    it('gives a username to one of its rivals, and frees the old one at once', async () => {
      const rivals = await kith.members('ann', 'bob', 'cat');
      const statuses = await Promise.all(rivals.map((rival) => rename(rival, 'prize')));
      expect(statuses).to.have.members([200, 409, 409]);
      const [winner, loser] = [200, 409].map((status) => rivals[statuses.indexOf(status)]);
      expect(await rename(winner, 'PRIZE')).to.equal(200);
      expect(await rename(loser, winner.username)).to.equal(200);
      kith.clock.advance(DAY);
      expect(await rename(loser, 'Prize')).to.equal(409);
    });

    it('leaves neither name stuck after a crash', async () => {
      const [ann, bob] = await kith.members('ann', 'bob');
      const { vault, db } = kith.services;
      for (const value of ['reached', 'unreached'])
        await stake(vault, db, { kind: 'username', value }, ann.id, kith.clock.now());
      await execute(system(), Profile.stream(ann.id), (state) =>
        Profile.change(state, ann.id, { username: 'reached' }, 0),
      );
      expect(await rename(bob, 'unreached')).to.equal(409);
      kith.clock.advance(MINUTE + SECOND);
      expect([await rename(bob, 'unreached'), await rename(bob, 'reached')]).to.deep.equal([200, 409]);
      expect((await kith.member('cat', { username: ann.username })).username).to.equal(ann.username);
    });
  });

  it('leave a blank row and no secret once purged, whatever comes later', async () => {
    const [admin, ann] = await Promise.all([kith.staff(), kith.member()]);
    const word = marker();
    await dataOf(admin.put(`${AUTH}/update-about-info`, { work: word }));
    await dataOf(external(stranger(), admin));
    await withTwoFactor(admin);
    await resetToken(admin);
    await dataOf(admin.post(`${AUTH}/impersonate`, { userId: ann.id, reason: 'Support' }));
    await kith.settled();

    const { db, vault } = kith.services;
    await execute(system(), Member.stream(admin.id), (state) => Member.close(state, admin.id));
    const forget = () => db.transaction((tx) => forgetMember(tx, admin.id));
    expect((await forget()).map(({ memberId }) => memberId)).to.have.members([admin.id, ann.id]);
    expect(await forget()).to.deep.equal([]);
    await erase(vault, [admin.id]);
    await grantRole(system(), { memberId: admin.id, role: 'Moderator' });
    await execute(system(), Pictures.stream(admin.id), (state) =>
      Pictures.change(state, admin.id, 'Avatar', randomUUID()),
    );

    const [row] = await kith.sql('select * from members where id = $1', [admin.id]);
    expect(row).to.include({
      username: '',
      email: '',
      work: null,
      avatar_id: null,
      suspended: true,
      closed: true,
    });
    const tables = await kith.sql(
      `select table_name from information_schema.columns where column_name = 'member_id' and table_name like 'vault%'`,
    );
    for (const table of ['member_roles', ...tables.map(({ table_name }) => table_name)]) {
      expect(await kith.sql(`select from ${table} where member_id = $1`, [admin.id]), table).to.deep.equal(
        [],
      );
    }
    await kith.member('heir', { email: admin.email, username: admin.username });
  });
});
