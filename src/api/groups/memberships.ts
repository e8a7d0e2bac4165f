import { z } from 'zod';
import { requireGroup, requireReader, requireRole } from '../../commands/groups/access.ts';
import {
  answerJoinRequest,
  changeGroupRole,
  inviteToGroup,
  joinGroup,
  leaveGroup,
  removeFromGroup,
  setBanned,
  setGroupNotifications,
} from '../../commands/groups/memberships.ts';
import {
  type Ids,
  NOTIFICATION_LEVELS,
  ROLES,
  STATUSES,
  type Status,
} from '../../domain/groups/membership.ts';
import { setApart } from '../../operations/admission.ts';
import { listMemberships, type MembershipRow, MOST_COUNTED } from '../../projections/groups/queries.ts';
import { presentUser, UserSummary } from '../../wire/accounts.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { choice, guid, id, timestamp } from '../../wire/fields.ts';
import { Group, presentGroup } from '../../wire/groups.ts';
import { list } from '../http/lists.ts';
import { created, done, noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const GroupMember = UserSummary.extend({
  userId: id,
  status: z.enum(STATUSES),
  role: z.enum(ROLES).nullable(),
  since: timestamp,
}).meta({ id: 'CommunityGroupMember' });

function presentMembership(context: ViewContext, row: MembershipRow): z.output<typeof GroupMember> {
  const { member, status, role, created_at: since } = row;
  return {
    ...presentUser(context, member),
    userId: member.id,
    status,
    role: status === 'Member' ? role : null,
    since,
  };
}

const idsOf = ({ groupId, userId }: { groupId: string; userId: string }): Ids => ({
  groupId,
  memberId: userId,
});

function moderatorsList(name: 'requests' | 'invitations' | 'bans', status: Status, summary: string): Route {
  return route(`GET /api/Groups/{groupId}/${name}`, {
    summary,
    access: 'User',
    reply: list(GroupMember, { cursors: true }),
    async handle(call) {
      const { id } = await requireRole(call.command, call.params.groupId, 'Moderator');
      return presentEach(call, presentMembership, listMemberships(call.view, id, status, call.paging));
    },
  });
}

function answerRoute(answer: 'approve' | 'decline', summary: string): Route {
  return route(`POST /api/Groups/{groupId}/requests/{userId}/${answer}`, {
    summary,
    access: 'User',
    reply: done('Done.'),
    handle: ({ command, params }) => answerJoinRequest(command, idsOf(params), answer === 'approve'),
  });
}

export const membershipRoutes: Route[] = [
  route('POST /api/Groups/{groupId}/join', {
    summary: 'Join a group, ask to, or accept an invitation',
    access: 'User',
    reply: ok(Group),
    async handle(call) {
      await joinGroup(call.command, call.params.groupId);
      return presentGroup(call, await requireGroup(call.command, call.params.groupId));
    },
  }),

  route('POST /api/Groups/{groupId}/leave', {
    summary: 'Leave a group, withdraw a request, or decline an invitation',
    description: 'The owner must first make another member the owner, or delete the group.',
    access: 'User',
    rateLimit: setApart('leave-group'),
    reply: ok(Group),
    handle: async (call) => presentGroup(call, await leaveGroup(call.command, call.params.groupId)),
  }),

  route('PUT /api/Groups/{groupId}/notifications', {
    summary: 'Choose how much to hear from a group',
    description: "Of every post, of friends' posts, or of nothing.",
    access: 'User',
    body: z.object({ level: choice(NOTIFICATION_LEVELS, { none: 'Off' }) }),
    reply: ok(Group),
    async handle(call) {
      await setGroupNotifications(call.command, call.params.groupId, call.body.level);
      return presentGroup(call, await requireGroup(call.command, call.params.groupId));
    },
  }),

  route('POST /api/Groups/{groupId}/invitations', {
    summary: 'Invite someone to a group',
    description: 'For its moderators, and in a public group for any of its members.',
    access: 'User',
    body: z.object({ userId: guid }),
    reply: created(z.object({ groupId: id, userId: id })),
    async handle({ command, params: { groupId }, body: { userId } }) {
      await inviteToGroup(command, { groupId, memberId: userId });
      return { groupId, userId };
    },
  }),

  moderatorsList('invitations', 'Invited', 'Who is invited to a group'),
  moderatorsList('requests', 'Requested', 'Who has asked to join a group'),
  answerRoute('approve', 'Let someone into a group'),
  answerRoute('decline', 'Turn down a request to join'),

  route('GET /api/Groups/{groupId}/members', {
    summary: "A group's members",
    description: 'By role, then the newest first.',
    access: 'User',
    reply: list(GroupMember, { cursors: true, sortBy: ['role'] }),
    async handle(call) {
      const { id, members_count } = await requireReader(call.command, call.params.groupId);
      const members = await presentEach(
        call,
        presentMembership,
        listMemberships(call.view, id, 'Member', call.paging),
      );
      return members.total >= call.paging.offset + MOST_COUNTED
        ? { ...members, total: members_count }
        : members;
    },
  }),

  route('PUT /api/Groups/{groupId}/members/{userId}', {
    summary: "Change a member's role",
    description:
      'Admins and the owner give roles below their own. `Owner` hands the group over, and makes the former owner an admin.',
    access: 'User',
    body: z.object({ role: choice(ROLES) }),
    reply: ok(z.object({ groupId: id, userId: id, role: z.enum(ROLES) })),
    async handle({ command, params, body: { role } }) {
      await changeGroupRole(command, idsOf(params), role);
      return { ...params, role };
    },
  }),

  route('DELETE /api/Groups/{groupId}/members/{userId}', {
    summary: 'Remove a member, or take back an invitation',
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => removeFromGroup(command, idsOf(params)),
  }),

  moderatorsList('bans', 'Banned', 'Who is banned from a group'),

  route('POST /api/Groups/{groupId}/bans/{userId}', {
    summary: 'Ban someone from a group',
    description: 'They can then neither join it nor read it, even if it is public.',
    access: 'User',
    rateLimit: setApart('group-ban'),
    reply: done('They are banned.'),
    handle: ({ command, params }) => setBanned(command, idsOf(params), true),
  }),

  route('DELETE /api/Groups/{groupId}/bans/{userId}', {
    summary: 'Lift a ban',
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => setBanned(command, idsOf(params), false),
  }),
];
