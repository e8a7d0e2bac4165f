import * as Progress from '../../src/domain/announcements/progress.ts';
import { decider, event } from '../support/decider.ts';

describe("an announcement's progress", () => {
  const given = decider(Progress.stream('a'));
  const spread = (lastMemberId, recipientCount, isComplete) =>
    event('AnnouncementSpread', { announcementId: 'a', lastMemberId, recipientCount, isComplete });
  const advance = (afterId, memberIds, isLast) => (state) =>
    Progress.advance(state, 'a', { afterId, memberIds, isLast });

  it('counts a batch once', () => {
    given()
      .when(advance(undefined, ['m1', 'm2'], false))
      .emits(spread('m2', 2, false));
    given(spread('m2', 2, false))
      .when(advance(undefined, ['m1', 'm2'], false))
      .emits();
  });

  it('can end with an empty batch', () => {
    given(spread('m2', 2, false))
      .when(advance('m2', [], true))
      .emits(spread('m2', 2, true));
  });
});
