import { expect } from 'chai';
import ICAL from 'ical.js';
import { newCommand } from '../../src/commands/engine/command.ts';
import { respondToEvent } from '../../src/commands/events/guests.ts';
import { remindOfEvents } from '../../src/jobs/events/notifications.ts';
import { DAY, HOUR, MINUTE } from '../../src/platform/clock.ts';
import { befriend, block, idsOf, notificationsOf } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { eventPath, groupOf, groupPath, plan, respond } from '../support/groups.ts';
import { closeAccount, crowd } from '../support/members.ts';
import { withSecondNode } from '../support/second-node.ts';
import { useService } from '../support/service.ts';

describe('events', () => {
  const kith = useService();
  const read = (member, event, rest) => dataOf(member.get(eventPath(event, rest)));
  const fromNow = (ms) => new Date(kith.clock.now().getTime() + ms).toISOString();
  async function told(member, type) {
    await kith.settled();
    return notificationsOf(member, `type=${type}`);
  }
  async function entriesAt(url, member) {
    const response = await fetch(url, { headers: member && { authorization: `Bearer ${member.token}` } });
    const calendar = new ICAL.Component(ICAL.parse(await response.text()));
    return calendar.getAllSubcomponents('vevent').map((entry) => new ICAL.Event(entry));
  }

  it('give 10 places to 200 who race, and pass them on in order', async () => {
    const host = await kith.member();
    const event = await plan(host, { capacity: 10 });
    const answer = (id, response) => respondToEvent(newCommand(kith.services, id), event.id, response);
    await Promise.all((await crowd(kith, 200)).map(({ id }) => answer(id, 'Going')));
    expect(await read(host, event)).to.include({ goingCount: 10, waitlistedCount: 190 });

    const those = async (response) => idsOf(await read(host, event, `/responses?response=${response}`));
    const [going, waiting] = [await those('Going'), await those('Waitlisted')];
    await answer(waiting[0], 'Going');
    await answer(going[0], 'Maybe');
    await dataOf(host.put(eventPath(event), { capacity: 12 }));
    expect(await those('Going')).to.deep.equal([...going.slice(1), ...waiting.slice(0, 3)]);
    expect(await statusOf(host.put(eventPath(event), { capacity: 11 }))).to.equal(409);
    expect(await respond(host, event)).to.include({ myResponse: 'Waitlisted', myWaitlistPosition: 188 });
    await dataOf(host.put(eventPath(event), { capacity: 0 }));
    expect(await read(host, event)).to.include({ capacity: null, goingCount: 200, waitlistedCount: 0 });
  });

  it('free the place of someone who is removed from their group', async () => {
    const [ann, bob, cat, dan] = await kith.members('ann', 'bob', 'cat', 'dan');
    const group = await groupOf(ann, [bob, cat]);
    const event = await plan(ann, { groupId: group.id, capacity: 1 });
    for (const member of [bob, cat]) await respond(member, event);
    expect(await statusOf(ann.post(eventPath(event, '/invitations'), { userIds: [dan.id] }))).to.equal(400);
    await dataOf(ann.delete(groupPath(group, `/members/${bob.id}`)));
    expect(await told(cat, 'EventUpdated')).to.have.length(1);
    expect(await read(cat, event)).to.include({ myResponse: 'Going', goingCount: 1 });
  });

  it('are seen by friends or the invited, and only the host widens that', async () => {
    const [ann, bob, cat] = await kith.members('ann', 'bob', 'cat');
    await befriend(ann, bob);
    const event = await plan(ann, { visibility: 'Friends' });
    const invite = (member) => statusOf(member.post(eventPath(event, '/invitations'), { userIds: [cat.id] }));
    expect([await invite(bob), await statusOf(cat.get(eventPath(event))), await invite(ann)]).to.deep.equal([
      403, 404, 201,
    ]);
    expect((await told(cat, 'EventInvite'))[0].message).to.equal('ann Test invited you to Picnic.');
    expect(idsOf(await dataOf(cat.get('/api/Events?mine=true')))).to.deep.equal([event.id]);
  });

  it("lose a guest's guests when they are narrowed, unless the host invites them too", async () => {
    const [ann, bob, cat] = await kith.members('ann', 'bob', 'cat');
    const event = await plan(ann);
    const invite = (member, ...others) =>
      dataOf(member.post(eventPath(event, '/invitations'), { userIds: idsOf(others) }));
    const sight = () => Promise.all([bob, cat].map((member) => statusOf(member.get(eventPath(event)))));
    await invite(bob, bob, cat);
    await dataOf(ann.put(eventPath(event), { visibility: 'Invited' }));
    expect(await sight()).to.deep.equal([404, 404]);
    await invite(ann, cat);
    expect(await sight()).to.deep.equal([404, 200]);
  });

  it('are cancelled across a block, and all who were invited and have not declined are told', async () => {
    const [ann, host, going, silent, declined] = await kith.members(
      'ann',
      'host',
      'going',
      'silent',
      'declined',
    );
    const guests = [going, silent, declined];
    const group = await groupOf(ann, [host, ...guests]);
    const event = await plan(host, { groupId: group.id, location: 'At home' });
    await dataOf(host.post(eventPath(event, '/invitations'), { userIds: idsOf(guests) }));
    await Promise.all([respond(going, event), respond(declined, event, 'NotGoing'), block(host, ann)]);
    expect(await statusOf(going.post(eventPath(event, '/cancel')))).to.equal(403);
    const answer = await dataOf(ann.post(eventPath(event, '/cancel')));
    expect(answer)
      .to.include({ status: 'Cancelled', host: null, location: null })
      .and.not.include({ title: 'Picnic' });
    const counts = [host, ...guests].map(async (member) => (await told(member, 'EventCancelled')).length);
    expect(await Promise.all(counts)).to.deep.equal([1, 1, 1, 0]);
  });

  it('read local times in their zone, across a change of summer time, and write them as iCalendar', async () => {
    const ann = await kith.member();
    const texts = {
      title: 'Tea; cake, and\r\nEND:VEVENT \\ 茶'.repeat(4),
      location: 'Hall, 2',
      timeZone: 'europe/berlin',
    };
    const event = await plan(ann, { ...texts, startsAt: '2090-03-25T22:00', endsAt: '2090-03-26T04:00' });
    const times = ['2090-03-25T21:00:00.000Z', '2090-03-26T02:00:00.000Z'];
    expect([event.startsAt, event.endsAt, event.timeZone]).to.deep.equal([...times, 'Europe/Berlin']);
    expect(await statusOf(ann.put(eventPath(event), { startsAt: '2090-03-26T02:30' }))).to.equal(400);

    const [entry, ...others] = await entriesAt(kith.url + eventPath(event, '/calendar.ics'), ann);
    expect([entry.startDate, entry.endDate].map((time) => time.toJSDate().toISOString())).to.deep.equal(
      times,
    );
    expect([entry.summary, entry.location, others]).to.deep.equal([
      texts.title.replaceAll('\r', ''),
      'Hall, 2',
      [],
    ]);
    const moved = await dataOf(ann.put(eventPath(event), { startsAt: '2090-07-01T10:00:00-04:00' }));
    expect([moved.startsAt, moved.endsAt]).to.deep.equal([
      '2090-07-01T14:00:00.000Z',
      '2090-07-01T19:00:00.000Z',
    ]);
  });

  it("take a zone's short name, from the request or from the host's settings", async () => {
    const ann = await kith.member('ann', { timeZone: 'PST' });
    const startsAt = '2090-07-01T10:00';
    for (const event of [await plan(ann, { startsAt }), await plan(ann, { startsAt, timeZone: 'pst' })])
      expect(event).to.include({ timeZone: 'America/Los_Angeles', startsAt: '2090-07-01T17:00:00.000Z' });
  });

  it('are in a private calendar until its address is withdrawn', async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const [event, declined] = [await plan(ann), await plan(ann)];
    await respond(bob, event);
    await respond(bob, declined, 'NotGoing');
    await dataOf(ann.post(eventPath(event, '/cancel')));
    const { url } = await dataOf(bob.get('/api/Events/calendar-link'));
    const entries = (await entriesAt(url)).map(({ uid, component }) => [
      uid,
      component.getFirstPropertyValue('status'),
    ]);
    expect(entries).to.deep.equal([[event.id, 'CANCELLED']]);
    await dataOf(bob.delete('/api/Events/calendar-link'));
    expect((await fetch(url)).status).to.equal(404);
    expect(await entriesAt((await dataOf(bob.get('/api/Events/calendar-link'))).url)).to.have.length(1);
  });

  it("are cancelled when their host's account closes, and the guests are told", async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    await befriend(ann, bob);
    const event = await plan(ann, { visibility: 'Friends' });
    await respond(bob, event);
    await closeAccount(kith, ann);
    expect(await read(bob, event)).to.include({
      status: 'Cancelled',
      host: null,
      title: 'An event whose host has left',
    });
    expect(await told(bob, 'EventCancelled')).to.have.length(1);
  });

  it('remind once a day and once an hour before, by the current start, across a restart', async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const event = await plan(ann, { startsAt: fromNow(2 * DAY) });
    await respond(bob, event);
    async function remindersAfter(ms) {
      kith.clock.advance(ms);
      await kith.runSchedules();
      return (await told(bob, 'EventReminder')).map(({ actionData }) => JSON.parse(actionData).hours);
    }
    expect(await remindersAfter(DAY + MINUTE)).to.deep.equal([24]);
    await kith.restart();
    expect(await remindersAfter(2 * MINUTE)).to.deep.equal([24]);
    await dataOf(ann.put(eventPath(event), { title: 'Later picnic', startsAt: fromNow(3 * DAY) }));
    expect(await told(bob, 'EventUpdated')).to.have.length(1);
    expect(await remindersAfter(23.5 * HOUR)).to.deep.equal([24]);
    expect(await remindersAfter(25 * HOUR)).to.deep.equal([24, 24]);
    expect(await remindersAfter(23 * HOUR)).to.deep.equal([1, 24, 24]);
  });

  it('remind once when two nodes notice at once, by a time that was moved across the end of summer time', async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const event = await plan(ann, {
      timeZone: 'America/New_York',
      startsAt: '2036-11-01T12:00',
      endsAt: '2036-11-01T14:00',
    });
    await respond(bob, event);
    const { startsAt, endsAt } = await dataOf(ann.put(eventPath(event), { startsAt: '2036-11-02T12:00' }));
    expect([startsAt, endsAt]).to.deep.equal(['2036-11-02T17:00:00.000Z', '2036-11-02T19:00:00.000Z']);
    expect(await statusOf(bob.delete(eventPath(event, '/end')))).to.equal(403);
    await dataOf(ann.delete(eventPath(event, '/end')));
    expect(await dataOf(bob.get(eventPath(event)))).to.include({ startsAt, endsAt: null });
    await withSecondNode(
      kith,
      async (_via, other) => {
        async function remindersAt(time) {
          kith.clock.advance(new Date(time) - kith.clock.now());
          await Promise.all(
            [kith.services, other].map((services) => remindOfEvents.run(0, newCommand(services, undefined))),
          );
          return (await told(bob, 'EventReminder')).map(({ actionData }) => JSON.parse(actionData).hours);
        }
        expect(await remindersAt('2036-11-01T16:59Z')).to.deep.equal([]);
        expect(await remindersAt('2036-11-01T17:00Z')).to.deep.equal([24]);
        expect(await remindersAt('2036-11-02T15:59Z')).to.deep.equal([24]);
        expect(await remindersAt('2036-11-02T16:00Z')).to.deep.equal([1, 24]);
      },
      ['worker'],
    );
    const records = await kith.services.store.readStream(`calendarEvent-${event.id}`);
    expect(records.filter(({ type }) => type === 'CalendarEventReminderDue')).to.have.length(2);
  });
});
