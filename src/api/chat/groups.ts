import { z } from 'zod';
import {
  addToGroup,
  assignRole,
  createGroup,
  removeFromGroup,
  renameGroup,
} from '../../commands/chat/groups.ts';
import { ROLES } from '../../domain/chat/group.ts';
import type { Settings } from '../../platform/settings.ts';
import { Conversation, showConversation } from '../../wire/chat.ts';
import { choice, displayName, guids } from '../../wire/fields.ts';
import { created, noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const name = displayName(100);

const memberIds = (settings: Settings): z.ZodType<string[]> => guids(settings.MAX_GROUP_MEMBERS);

export const groupRoutes: Route[] = [
  route('POST /api/Chat/groups', {
    summary: 'Start a group, as its owner',
    access: 'User',
    body: (settings) => z.object({ name, memberIds: memberIds(settings).default([]) }),
    reply: created(Conversation),
    handle: async (call) =>
      showConversation(call, await createGroup(call.command, call.body.name, call.body.memberIds)),
  }),

  route('PUT /api/Chat/groups/{groupId}', {
    summary: 'Rename a group',
    description: 'For its owner and admins.',
    access: 'User',
    body: z.object({ name }),
    reply: ok(Conversation),
    async handle(call) {
      await renameGroup(call.command, call.params.groupId, call.body.name);
      return showConversation(call, call.params.groupId);
    },
  }),

  route('POST /api/Chat/groups/{groupId}/members', {
    summary: 'Add members to a group',
    description:
      'For its owner and admins. New members can read only what is sent from now on. Whoever left is invited, and stays out until they accept.',
    access: 'User',
    body: (settings) => z.object({ memberIds: memberIds(settings) }),
    reply: ok(Conversation),
    async handle(call) {
      await addToGroup(call.command, call.params.groupId, call.body.memberIds);
      return showConversation(call, call.params.groupId);
    },
  }),

  route('POST /api/Chat/groups/{groupId}/members/{userId}', {
    summary: 'Add one member to a group',
    access: 'User',
    reply: ok(Conversation),
    async handle(call) {
      await addToGroup(call.command, call.params.groupId, [call.params.userId]);
      return showConversation(call, call.params.groupId);
    },
  }),

  route('PUT /api/Chat/groups/{groupId}/members/{userId}', {
    summary: "Change a member's role in a group",
    description: 'For its owner, who becomes an admin by naming another owner.',
    access: 'User',
    body: z.object({ role: choice(ROLES) }),
    reply: ok(Conversation),
    async handle(call) {
      await assignRole(call.command, call.params.groupId, call.params.userId, call.body.role);
      return showConversation(call, call.params.groupId);
    },
  }),

  route('DELETE /api/Chat/groups/{groupId}/members/{userId}', {
    summary: 'Leave a group, or remove a member of a lower role',
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => removeFromGroup(command, params.groupId, params.userId),
  }),
];
