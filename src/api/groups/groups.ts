import { z } from 'zod';
import { requireGroup, requireReader } from '../../commands/groups/access.ts';
import { deleteGroup } from '../../commands/groups/deletion.ts';
import { changeGroup, createGroup } from '../../commands/groups/groups.ts';
import { PRIVACIES } from '../../domain/groups/group.ts';
import { STATUSES } from '../../domain/groups/membership.ts';
import { ITEM_TYPES } from '../../domain/groups/moderation.ts';
import { listContributions } from '../../projections/groups/moderation-queries.ts';
import { listGroupPosts, listGroups } from '../../projections/groups/queries.ts';
import { presentEach } from '../../wire/context.ts';
import { decidesAudience } from '../../wire/field-names.ts';
import { choice, displayName, flag, id, label, text, timestamp } from '../../wire/fields.ts';
import { Group, presentGroup } from '../../wire/groups.ts';
import { Post, presentPost } from '../../wire/posts.ts';
import { list } from '../http/lists.ts';
import { created, noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const fields = {
  name: displayName(100),
  description: text(5000),
  rules: text(5000),
  privacy: decidesAudience(choice(PRIVACIES)),
  postsNeedApproval: flag,
};
const files = { field: 'cover', most: (): number => 1 };

const Contribution = z.object({
  type: z.enum(ITEM_TYPES),
  id,
  groupId: id,
  text: z.string(),
  createdAt: timestamp,
});

export const groupSetupRoutes: Route[] = [
  route('POST /api/Groups', {
    summary: 'Start a group',
    access: 'User',
    files,
    body: z.object({
      name: fields.name,
      description: fields.description.default(''),
      rules: fields.rules.default(''),
      privacy: fields.privacy.default('Private'),
      postsNeedApproval: flag.default(false),
    }),
    reply: created(Group),
    async handle(call) {
      const groupId = await createGroup(call.command, call.body, call.files);
      return presentGroup(call, await requireGroup(call.command, groupId));
    },
  }),

  route('GET /api/Groups', {
    summary: 'The groups that the caller can find',
    description: '`mine` keeps those that they are in, are invited to or have asked to join.',
    access: 'User',
    query: { q: label(200).optional(), mine: flag.default(false), status: choice(STATUSES).optional() },
    reply: list(Group, { sortBy: ['membersCount', 'createdAt'] }),
    handle: (call) => presentEach(call, presentGroup, listGroups(call.view, call.query, call.paging)),
  }),

  route('GET /api/Groups/contributions', {
    summary: 'What the caller has written in groups',
    description: 'In those that they have left too, so that they can delete it.',
    access: 'User',
    reply: list(Contribution),
    handle: ({ view, paging }) => listContributions(view, paging),
  }),

  route('GET /api/Groups/{groupId}', {
    summary: 'A group',
    access: 'User',
    reply: ok(Group),
    handle: async (call) => presentGroup(call, await requireGroup(call.command, call.params.groupId)),
  }),

  route('PUT /api/Groups/{groupId}', {
    summary: 'Change a group, as its admin',
    description: 'Changes only the fields that are sent. Privacy can only be narrowed.',
    access: 'User',
    files,
    body: z.object(fields).partial(),
    reply: ok(Group),
    async handle(call) {
      await changeGroup(call.command, call.params.groupId, call.body, call.files);
      return presentGroup(call, await requireGroup(call.command, call.params.groupId));
    },
  }),

  route('DELETE /api/Groups/{groupId}/cover', {
    summary: "Remove a group's cover",
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => changeGroup(command, params.groupId, { coverId: null }),
  }),

  route('DELETE /api/Groups/{groupId}', {
    summary: 'Delete a group with its posts and events, for good',
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => deleteGroup(command, params.groupId),
  }),

  route('GET /api/Groups/{groupId}/posts', {
    summary: "A group's posts",
    description: `Pinned ones first, then the newest. \`status=Pending\` gives those that await approval: all to a moderator,
and their own to a member. The total counts no further than 200 past the start of the page.`,
    access: 'User',
    query: { status: choice(['Approved', 'Pending']).default('Approved') },
    reply: list(Post, { cursors: true }),
    async handle(call) {
      const { id } = await requireReader(call.command, call.params.groupId);
      const posts = listGroupPosts(call.view, id, call.query.status === 'Pending', call.paging);
      return presentEach(call, presentPost, posts);
    },
  }),
];
