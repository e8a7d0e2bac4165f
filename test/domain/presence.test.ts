import { beOffline, beOnline, presenceStream } from '../../src/domain/accounts/visits.ts';
import { decider, event, expectRepeatsToEmitNothing } from '../support/decider.ts';

describe("a member's presence", () => {
  const memberId = 'ada';
  const [one, two, three] = [1, 2, 3].map((hour) => `2025-06-01T0${hour}:00:00.000Z`);
  const given = decider(presenceStream(memberId));
  const cameOnline = (until) => event('MemberCameOnline', { memberId, until });
  const online = (until, now) => (state) => beOnline(state, memberId, until, new Date(now));
  const offline = (state) => beOffline(state, memberId, one);

  it('begins with the first connection and ends with the last', () => {
    given().when(online(two, one)).emits(cameOnline(two));
    given(cameOnline(two))
      .when(offline)
      .emits(event('MemberWentOffline', { memberId, lastActiveAt: one }));
    given().when(offline).emits();
  });

  it('is prolonged only by a token that lasts longer', () => {
    given(cameOnline(three)).when(online(two, one)).emits();
    given(cameOnline(two))
      .when(online(three, one))
      .emits(event('MemberStayedOnline', { memberId, until: three }));
  });

  it('begins anew if it had run out', () => {
    given(cameOnline(one)).when(online(three, two)).emits(cameOnline(three));
  });

  it('is not recorded twice', () => {
    expectRepeatsToEmitNothing(presenceStream(memberId), [online(two, one), online(three, one), offline]);
  });
});
