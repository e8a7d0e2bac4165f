import * as CalendarEvent from '../../src/domain/events/calendar-event.ts';
import * as Invitation from '../../src/domain/events/invitation.ts';
import * as Response from '../../src/domain/events/response.ts';
import { decider, event } from '../support/decider.ts';

/** An event's stream is never folded, so what is given is its state. */
const given = (state) => decider({ initial: state })();
const at = (dayAndHour) => `2090-05-${dayAndHour}:00:00.000Z`;

describe('an event', () => {
  const ids = { eventId: 'picnic', hostId: 'ann' };
  const texts = { title: 'Picnic', description: '', location: 'Park', timeZone: 'UTC' };
  const plan = { ...texts, startsAt: at('10T12'), endsAt: at('10T15'), visibility: 'Friends', capacity: 5 };
  const planned = { ...plan, ids, isCancelled: false, goingCount: 3, scheduledAt: at('01T00') };
  const cancelled = { ...planned, isCancelled: true };
  const now = new Date(at('02T00'));
  const create = (fields, groupId) => () =>
    CalendarEvent.create({ ...ids, ...groupId }, { ...plan, ...fields }, now);
  const change = (changes) => (state) => CalendarEvent.change(state, changes, now);

  it("lies ahead, ends after it starts, and has a group's audience only in a group", () => {
    given()
      .when(create())
      .emits(event('CalendarEventCreated', { ...ids, ...plan }));
    for (const decide of [
      create({ startsAt: at('02T00') }),
      create({ endsAt: plan.startsAt }),
      create({ visibility: 'Group' }),
      create({}, { groupId: 'chess' }),
    ])
      given().when(decide).refuses('VALIDATION_ERROR');
  });

  it('records only what changed, and keeps its length when its start alone moves', () => {
    given(planned).when(change(plan)).emits();
    given(planned)
      .when(change({ location: '', startsAt: at('11T08'), visibility: 'Public' }))
      .emits(
        event('CalendarEventDescribed', { ...ids, ...texts, location: '' }),
        event('CalendarEventRescheduled', { ...ids, startsAt: at('11T08'), endsAt: at('11T11') }),
        event('CalendarEventVisibilitySet', { ...ids, visibility: 'Public' }),
      );
    given(planned)
      .when(change({ startsAt: at('01T08') }))
      .refuses('VALIDATION_ERROR');
    given(cancelled)
      .when(change({ title: 'Back on' }))
      .refuses('CONFLICT');
  });

  it('takes no place away from those who are going', () => {
    const set = (capacity) => event('CalendarEventCapacitySet', { ...ids, capacity });
    given(planned)
      .when(change({ capacity: 3 }))
      .emits(set(3));
    given(planned)
      .when(change({ capacity: 2 }))
      .refuses('CONFLICT');
    given(planned)
      .when(change({ capacity: 0 }))
      .emits(set(undefined));
  });

  it('is cancelled once, until it is over', () => {
    const cancel = (time) => (state) => CalendarEvent.cancel(state, 'ann', new Date(at(time)));
    given(planned)
      .when(cancel('10T14'))
      .emits(event('CalendarEventCancelled', { ...ids, byId: 'ann' }));
    given(planned).when(cancel('10T15')).refuses('CONFLICT');
    given(cancelled).when(cancel('10T15')).emits();
  });

  it('gives the nearest reminder that is due, once, and none that was past when its start was set', () => {
    const remind = (time) => (state) => CalendarEvent.remind(state, new Date(at(time)));
    const due = (hours) => event('CalendarEventReminderDue', { ...ids, startsAt: plan.startsAt, hours });
    given(planned).when(remind('09T12')).emits(due(24));
    for (const remindedHours of [undefined, 24])
      given({ ...planned, remindedHours })
        .when(remind('10T11'))
        .emits(due(1));
    for (const time of ['09T11', '10T12']) given(planned).when(remind(time)).emits();
    for (const state of [
      cancelled,
      { ...planned, remindedHours: 24 },
      { ...planned, scheduledAt: at('09T13') },
    ])
      given(state).when(remind('09T14')).emits();
  });
});

describe("an event's guest", () => {
  const ids = { eventId: 'picnic', memberId: 'bob' };
  const [roomy, full] = [
    { free: 1, waitingIds: [] },
    { free: 0, waitingIds: ['cat', 'dan'] },
  ];
  const respond = (answer, places) => (before) => Response.respond(before, ids, answer, places);
  const drop = (before) => Response.drop(before, ids, full);
  const gave = (response, replaces) => event('CalendarResponseGiven', { ...ids, response, replaces });
  const passedOn = event('CalendarPlacePassedOn', { ...ids, memberId: 'cat' });

  it('gets a free place, or else waits, and loses neither by asking again', () => {
    given().when(respond('Going', roomy)).emits(gave('Going'));
    given('Maybe').when(respond('Going', full)).emits(gave('Waitlisted', 'Maybe'));
    for (const before of ['Going', 'Waitlisted']) given(before).when(respond('Going', full)).emits();
  });

  it('passes a place on to the first who waits, if they had one', () => {
    const dropped = (response) => event('CalendarResponseDropped', { ...ids, response });
    given('Going').when(respond('Maybe', full)).emits(gave('Maybe', 'Going'), passedOn);
    given('Waitlisted').when(respond('NotGoing', full)).emits(gave('NotGoing', 'Waitlisted'));
    given('Going').when(drop).emits(dropped('Going'), passedOn);
    given('Maybe').when(drop).emits(dropped('Maybe'));
    given().when(drop).emits();
  });

  it('is invited once, by whoever is first, and once more if that was not the host', () => {
    const invited = decider(Invitation.stream(ids));
    const invite = (byId) => (state) => Invitation.invite(state, { ...ids, byId }, 'host');
    const sent = event('CalendarInvitationSent', { ...ids, byId: 'ann' });
    invited().when(invite('ann')).emits(sent);
    invited(sent).when(invite('cat')).emits();
    const hosts = event('CalendarInvitationSent', { ...ids, byId: 'host' });
    invited(sent).when(invite('host')).emits(hosts);
    for (const byId of ['host', 'ann']) invited(hosts).when(invite(byId)).emits();
  });
});
