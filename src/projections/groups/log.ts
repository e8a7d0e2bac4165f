import type { ItemType } from '../../domain/groups/moderation.ts';
import type { Numbered, ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import type { Row } from '../engine/table.ts';
import { groupLog } from './tables.ts';

type Action = Row<typeof groupLog>['action'];

interface Act {
  readonly groupId?: string;
  readonly byId?: string;
  readonly memberId?: string;
  readonly authorId?: string;
  readonly itemId?: string;
  readonly itemType?: ItemType;
  readonly role?: string;
  readonly privacy?: string;
  readonly postsNeedApproval?: boolean;
}
type Logged = Numbered & { readonly id: string; readonly time: string; readonly data: Act };

/** What members do for themselves has no `byId`, and is not logged. */
const log =
  (action: Action) =>
  ({ id, time, ordinal, data }: Logged, rows: Rows): void => {
    if (!data.groupId || !data.byId) return;
    rows.put(groupLog, {
      id,
      group_id: data.groupId,
      by_id: data.byId,
      created_at: time,
      ordinal,
      action,
      member_id: data.memberId ?? data.authorId,
      item_id: data.itemId,
      item_type: data.itemType,
      value: data.role ?? data.privacy ?? data.postsNeedApproval?.toString(),
    });
  };

export const logHandlers: ProjectionHandlers = {
  CommunityGroupDescribed: log('describe'),
  CommunityGroupNarrowed: log('narrow'),
  CommunityGroupApprovalSet: log('setApproval'),
  CommunityGroupCoverChanged: log('changeCover'),
  MembershipOffered: log('invite'),
  MembershipBegan: log('admit'),
  MembershipDeclined: log('decline'),
  MembershipEnded: log('removeMember'),
  MembershipBanned: log('ban'),
  MembershipUnbanned: log('unban'),
  MembershipRoleChanged: log('changeRole'),
  GroupPostApproved: log('approve'),
  GroupPostPinned: log('pin'),
  GroupPostUnpinned: log('unpin'),
  GroupItemRemoved: log('remove'),
  GroupReportDismissed: log('dismissReport'),
  CalendarEventCancelled(event, rows) {
    const { groupId, byId, hostId: authorId, eventId: itemId } = event.data;
    const data = { groupId, byId, authorId, itemId, itemType: 'Event' } as const;
    if (byId !== authorId) log('cancelEvent')({ ...event, data }, rows);
  },
};
