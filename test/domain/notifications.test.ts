import { expect } from 'chai';
import { milestoneAt } from '../../src/domain/notifications/milestones.ts';
import * as Notification from '../../src/domain/notifications/notification.ts';
import * as Preferences from '../../src/domain/notifications/preferences.ts';
import { STATUSES } from '../../src/domain/notifications/types.ts';
import { decider, event, expectRepeatsToEmitNothing } from '../support/decider.ts';

describe('a notification', () => {
  const ids = { notificationId: 'notification', memberId: 'member' };
  const draft = { ...ids, type: 'General', context: {} };
  const stream = Notification.stream(ids.notificationId);
  const given = decider(stream);
  const create = (state) => Notification.create(state, draft);
  const mark = (status, seen) => (state) => Notification.mark(state, status, seen);
  const marked = (status, inBulk = false) => event('NotificationMarked', { ...ids, status, inBulk });
  const [created, deleted] = [event('NotificationCreated', draft), event('NotificationDeleted', ids)];

  it('is marked only at the revision that was seen', () => {
    given(created).when(mark('Read', 0)).emits(marked('Read'));
    given(created, marked('Read')).when(mark('Archived', 0)).refuses('CONFLICT');
    given(created, marked('Read')).when(mark('Archived', 1)).emits(marked('Archived'));
  });

  it('is read in bulk only while unread', () => {
    given(created).when(Notification.markReadInBulk).emits(marked('Read', true));
    given(created, marked('Dismissed')).when(Notification.markReadInBulk).emits();
  });

  it('stays deleted', () => {
    given(created).when(Notification.remove).emits(deleted);
    given(created, deleted).when(create).emits();
    given(created, deleted).when(mark('Read')).refuses('NOT_FOUND');
  });

  it('emits nothing for a repeated command', () =>
    expectRepeatsToEmitNothing(stream, [
      create,
      Notification.markReadInBulk,
      Notification.remove,
      ...STATUSES.map((status) => mark(status)),
    ]));
});

describe('preferences', () => {
  const stream = Preferences.stream('member');
  const change = (wanted) => (state) => Preferences.change(state, 'member', wanted);
  const changed = (changes) => event('PreferencesChanged', { memberId: 'member', changes });

  it('record only what differs', () => {
    decider(stream)(changed({ timeZone: 'UTC' }))
      .when(change({ timeZone: 'UTC', pushNotifications: false }))
      .emits(changed({ pushNotifications: false }));
  });

  it('emit nothing for a repeated command', () =>
    expectRepeatsToEmitNothing(
      stream,
      [{}, { timeZone: 'UTC' }, { timeZone: 'Asia/Kolkata', pushNotifications: false }].map(change),
    ));
});

describe('a milestone', () => {
  it('is the highest round number reached', () => {
    expect([9, 10, 49, 50, 1001].map(milestoneAt)).to.deep.equal([undefined, 10, 10, 50, 1000]);
  });
});
