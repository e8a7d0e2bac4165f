import { expect } from 'chai';
import { DAY } from '../../src/platform/clock.ts';
import { sql } from '../../src/platform/postgres/database.ts';
import { rotatedDigest } from '../../src/vault/master-key.ts';
import { AUTH, NEW_PASSWORD, useAccounts } from '../support/accounts.ts';
import { befriend, idsOf, write } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { marker, PASSWORD } from '../support/service.ts';

describe('names and emails', () => {
  const { kith, ask, me, links, logIn, isSignedIn } = useAccounts();
  const newAddress = () => `${marker()}@example.com`;
  const register = (fields) =>
    ask('register', {
      email: newAddress(),
      username: marker(),
      password: PASSWORD,
      fullName: 'Ann Lee',
      ...fields,
    });
  const rename = (member, names) => member.put(`${AUTH}/update-profile`, names);
  const tokenFor = async (email) => (await links({ email })).at(-1).searchParams.get('token');
  const askFor = (member, newEmail, password = PASSWORD) =>
    member.post(`${AUTH}/change-email`, { newEmail, password });

  async function moveTo(member, email = newAddress()) {
    await dataOf(askFor(member, email));
    await dataOf(ask('verify-email', { token: await tokenFor(email) }));
    return email;
  }

  it('refuses names that deceive and the commonest passwords, naming the field', async () => {
    const passwords = ['Password123', 'qwertyuiop', '87654321', '00000000'].map((password) => ({ password }));
    for (const fields of [
      { username: 'Admin' },
      { fullName: 'Kith Suppоrt' },
      { fullName: '\u3164' },
      ...passwords,
    ]) {
      const { status, error } = await register(fields);
      expect([status, Object.keys(error.details)]).to.deep.equal([400, Object.keys(fields)]);
    }
    const ann = await kith.member('ann', { fullName: 'Ann\u202e Lee' });
    const disguised = { firstName: 'Kith', lastName: 'Support', fullName: 'Ann Lee' };
    for (const { error } of [await register(disguised), await ann.put(`${AUTH}/update-profile`, disguised)])
      expect(error.details).to.have.keys('firstName');
    expect(ann.fullName).to.equal('Ann Lee');
    for (const names of [
      { username: 'adm1n' },
      { firstName: 'Site', lastName: 'Admin' },
      { lastName: '\u3164' },
    ])
      expect(await statusOf(rename(ann, names))).to.equal(400);
    expect((await dataOf(rename(await kith.staff(), { username: 'Admin' }))).username).to.equal('Admin');
  });

  it('lets a member keep a name that would now be refused', async () => {
    const ann = await kith.member('ann', { fullName: 'Meadow' });
    kith.services.overrideSettings({ SITE_NAME: 'Meadow' });
    const statuses = [
      await statusOf(rename(ann, { fullName: 'Meadow', bio: 'Hi' })),
      await statusOf(register({ fullName: 'Meadow' })),
    ];
    kith.services.overrideSettings({});
    expect(statuses).to.deep.equal([200, 400]);
  });

  it('counts two spellings as one email, one tag and one name', async () => {
    const ann = await kith.member('ann', { email: 'İpek@bücher.example', fullName: 'Işık Strauß' });
    expect(await statusOf(register({ email: 'ipek@xn--bcher-kva.example' }))).to.equal(409);
    const bob = await kith.member('bob');
    await befriend(ann, bob);
    expect(idsOf((await dataOf(bob.get('/api/friends/search?q=ISIK strauss'))).items)).to.deep.equal([
      ann.id,
    ]);
    for (const caption of ['#İzmir', '#izmir']) await write(ann, caption);
    await kith.settled();
    expect((await dataOf(bob.get('/api/Hashtags/IZMIR'))).postsCount).to.equal(2);
  });

  it('still finds an email that an older vault knows by its lower case', async () => {
    const email = 'İlk@bücher.example';
    const ann = await kith.member('ann', { email });
    const { vault, db } = kith.services;
    const older = rotatedDigest(vault.keyring, vault.digest(email.toLowerCase()));
    await db.query(
      sql`update vault_claims set digest = ${older} where member_id = ${ann.id} and kind = 'email'`,
    );
    expect([await statusOf(logIn(ann)), await statusOf(register({ email }))]).to.deep.equal([200, 409]);
  });

  it('changes an email only when the latest address asked for confirms', async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const [first, second] = [newAddress(), newAddress()];
    expect([
      await statusOf(askFor(ann, first, 'not the password')),
      await statusOf(askFor(ann, bob.email)),
    ]).to.deep.equal([401, 409]);
    await dataOf(askFor(ann, first));
    const stale = await tokenFor(first);
    await dataOf(askFor(ann, second));
    for (const token of [stale, stale.split('.')[0]])
      expect(await statusOf(ask('verify-email', { token }))).to.equal(400);
    expect((await me(ann)).email).to.equal(ann.email);

    const [link] = await links({ email: second });
    await dataOf(kith.anonymous.get(link.pathname + link.search));
    for (const _ of ['click', 'double click'])
      await dataOf(kith.anonymous.post(link.pathname, link.searchParams));
    expect(await me(ann)).to.include({ email: second, emailVerified: true });
    expect([await statusOf(logIn(ann)), await statusOf(logIn({ email: second }))]).to.deep.equal([401, 200]);
    kith.clock.advance(7 * DAY + 1000);
    expect(await statusOf(register({ email: ann.email }))).to.equal(201);
  });

  it('lets the old address undo it, whatever was done since', async () => {
    const ann = await kith.member('ann');
    const thiefs = await moveTo(ann);
    const [undo] = await links(ann);
    await moveTo(ann);
    expect(await statusOf(register({ email: ann.email }))).to.equal(409);
    await dataOf(kith.anonymous.get(undo.pathname + undo.search));
    await dataOf(kith.anonymous.post(undo.pathname, undo.searchParams));
    expect(await isSignedIn(ann)).to.equal(false);
    expect(await statusOf(ask('undo-email-change', { token: await tokenFor(thiefs) }))).to.equal(400);
    await dataOf(ask('reset-password', { token: await tokenFor(ann.email), newPassword: NEW_PASSWORD }));
    expect(await statusOf(logIn(ann, NEW_PASSWORD))).to.equal(200);
  });

  it('drops a change that was asked for when the password is changed', async () => {
    const [ann, email] = [await kith.member('ann'), newAddress()];
    await dataOf(askFor(ann, email));
    const token = await tokenFor(email);
    await dataOf(
      ann.post(`${AUTH}/change-password`, { currentPassword: PASSWORD, newPassword: NEW_PASSWORD }),
    );
    expect(await statusOf(ask('verify-email', { token }))).to.equal(400);
  });
});
