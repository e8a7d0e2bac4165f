import { expect } from 'chai';
import { newCommand } from '../../src/commands/engine/command.ts';
import { execute } from '../../src/commands/engine/execute.ts';
import * as Member from '../../src/domain/accounts/member.ts';
import { enqueueDue } from '../../src/jobs/engine/schedule.ts';
import { markAnniversaries } from '../../src/jobs/notifications/anniversaries.ts';
import { newId } from '../../src/platform/ids.ts';
import { befriend, block, choose, notificationsOf } from '../support/actions.ts';
import { dataOf } from '../support/client.ts';
import { useService } from '../support/service.ts';

describe('birthdays and anniversaries', () => {
  const service = useService();
  const thisYear = new Date().getUTCFullYear();
  const leapYear = thisYear - (thisYear % 4) + 8;

  async function runAt(time) {
    service.clock.advance(new Date(time) - service.clock.now());
    await enqueueDue(service.services, [markAnniversaries]);
    await service.settled();
  }
  const told = (member, type) => notificationsOf(member, `type=${type}`);
  const counts = (...asked) => Promise.all(asked.map(async (each) => (await told(...each)).length));

  it("come once a year, on the member's own day, 29 February included", async () => {
    await runAt(`${leapYear - 2}-06-30T20:00Z`);
    const ada = await service.member('ada', { dateOfBirth: '2000-02-29', timeZone: 'Pacific/Auckland' });
    const [friend, blocked, stranger] = await service.members('bo', 'cy', 'di');
    await befriend(ada, friend, blocked);
    await block(blocked, ada);
    const secretive = await service.member('ed', { dateOfBirth: '2000-02-28', timeZone: 'Pacific/Auckland' });
    await befriend(secretive, friend);
    await choose(secretive, { whoCanSeeAbout: 'OnlyMe' });
    const birthdays = () => counts([ada, 'Birthday'], [friend, 'FriendBirthday']);

    await runAt(`${leapYear - 1}-02-27T23:30+13:00`);
    expect(await birthdays()).to.deep.equal([0, 0]);
    await runAt(`${leapYear - 1}-02-28T00:30+13:00`);
    await runAt(`${leapYear - 1}-02-28T15:30+13:00`);
    expect(await birthdays()).to.deep.equal([1, 1]);
    expect(await counts([blocked, 'FriendBirthday'], [stranger, 'FriendBirthday'])).to.deep.equal([0, 0]);
    expect((await told(friend, 'FriendBirthday'))[0].message).to.equal("It is ada Test's birthday today.");

    await runAt(`${leapYear - 1}-06-30T01:30Z`);
    expect(await counts([ada, 'Anniversary'], [friend, 'Anniversary'])).to.deep.equal([0, 1]);
    await runAt(`${leapYear - 1}-06-30T12:30Z`);
    expect(await counts([ada, 'Anniversary'], [friend, 'Anniversary'])).to.deep.equal([1, 1]);
    expect((await told(ada, 'Anniversary'))[0].actionData).to.equal('{"years":1}');

    await runAt(`${leapYear}-02-28T12:30+13:00`);
    expect(await birthdays()).to.deep.equal([1, 1]);
    await runAt(`${leapYear}-02-29T09:30+13:00`);
    expect(await birthdays()).to.deep.equal([2, 2]);

    await dataOf(ada.delete(`/api/notification/${(await told(ada, 'Birthday'))[0].id}`));
    await runAt(`${leapYear}-02-29T10:30+13:00`);
    expect(await birthdays()).to.deep.equal([1, 2]);
  });

  it('reach more members than are read at once', async () => {
    const names = { firstName: 'Twin', lastName: '', fullName: 'Twin', dateOfBirth: '1990-09-09' };
    const register = (_, index) => {
      const [id, username] = [newId(), `twin_${index}`];
      return execute(newCommand(service.services, undefined), Member.stream(id), (state) =>
        Member.register(state, id, { ...names, username, email: `${username}@example.com` }),
      );
    };
    await Promise.all(Array.from({ length: 501 }, register));
    await runAt(`${leapYear}-09-09T12:30Z`);
    const [{ count }] = await service.sql(
      `select count(*)::int from notifications n join members m on m.id = n.member_id
      where n.type = 'Birthday' and m.full_name = 'Twin'`,
    );
    expect(count).to.equal(501);
  });
});
