import type { Privacy } from '../../domain/groups/group.ts';
import type { NotificationLevel, Role, Status } from '../../domain/groups/membership.ts';
import type { ItemType } from '../../domain/groups/moderation.ts';
import {
  bigint,
  counter,
  flag,
  integer,
  nullable,
  oneOf,
  table,
  text,
  timestamp,
  uuid,
} from '../engine/table.ts';
import { hideable } from '../moderation/columns.ts';
import { BY_WORDS, tsvector } from '../search/tables.ts';

export const groups = table({
  name: 'groups',
  description: 'Community groups. Group chats are in `conversations`.',
  columns: {
    id: uuid,
    owner_id: uuid,
    created_at: timestamp,
    ordinal: bigint,
    members_count: counter,
    ...hideable,
    posts_need_approval: flag,
    privacy: oneOf<Privacy>(),
    cover_id: nullable(uuid),
    name: text,
    description: text,
    rules: text,
    words: tsvector,
  },
  key: ['id'],
  indexes: ['(owner_id)', '(ordinal)', '(id) where hidden', BY_WORDS],
  // A group passes on when its owner leaves.
  owner: {
    column: 'owner_id',
    purge: 'keep',
    exported: { as: 'owned-groups', select: 'id, name, description, rules, privacy, cover_id, created_at' },
  },
});

/**
 * Always true. A query says it to be given the index by group, which is thereby closed to all others: a plan
 * that was made while groups were small would walk a whole group to find one member.
 */
export const BY_GROUP = 'rank >= 0';

export const memberships = table({
  name: 'memberships',
  description:
    'Where each member stands with a group. Requests, invitations and bans are rows too: see `status`.',
  columns: {
    group_id: uuid,
    member_id: uuid,
    created_at: timestamp,
    ordinal: bigint,
    rank: integer,
    by_suspended: flag,
    status: oneOf<Exclude<Status, 'None'>>(),
    role: oneOf<Role>(),
    notifications: oneOf<NotificationLevel>(),
  },
  notes: {
    created_at: 'When the status was reached.',
    ordinal: 'The ordinal of the event by which the status was reached.',
    rank: 'The role as a number, for ordering.',
  },
  key: ['member_id', 'group_id'],
  indexes: [`(group_id, status, rank, ordinal) where ${BY_GROUP}`],
  owner: {
    column: 'member_id',
    purge: 'by events',
    exported: { as: 'group-memberships', select: 'group_id, status, role, notifications, created_at' },
  },
});

export const groupPosts = table({
  name: 'group_posts',
  description:
    'Which posts are in which group. A post awaits approval while `held_revision` is above `approved_revision`.',
  columns: {
    post_id: uuid,
    group_id: uuid,
    author_id: uuid,
    created_at: timestamp,
    ordinal: bigint,
    pinned_ordinal: bigint,
    held_revision: integer,
    approved_revision: integer,
  },
  notes: {
    pinned_ordinal: 'The ordinal of its pinning, or 0.',
    held_revision: 'The last revision that needed approval, or -1.',
    approved_revision: 'The last revision that was approved, or -1.',
  },
  key: ['post_id'],
  indexes: [
    '(group_id, pinned_ordinal, ordinal)',
    '(group_id, created_at desc, ordinal desc)',
    '(group_id, ordinal) where held_revision > approved_revision',
    '(author_id)',
  ],
  owner: {
    column: 'author_id',
    purge: 'by events',
    exported: { as: 'group-posts', select: 'post_id, group_id' },
  },
});

export const groupReports = table({
  name: 'group_reports',
  description: "The reports that a group's moderators have not dismissed.",
  columns: { id: uuid, group_id: uuid, ordinal: bigint, item_id: uuid, item_type: oneOf<ItemType>() },
  key: ['id'],
  indexes: ['(group_id, ordinal)'],
  owner: 'none',
});

export const GROUP_ACTIONS = [
  'describe',
  'narrow',
  'setApproval',
  'changeCover',
  'invite',
  'admit',
  'decline',
  'removeMember',
  'ban',
  'unban',
  'changeRole',
  'approve',
  'pin',
  'unpin',
  'remove',
  'dismissReport',
  'cancelEvent',
] as const;

export const groupLog = table({
  name: 'group_log',
  description: 'What the staff of each group have done.',
  columns: {
    id: uuid,
    group_id: uuid,
    by_id: uuid,
    created_at: timestamp,
    ordinal: bigint,
    action: oneOf<(typeof GROUP_ACTIONS)[number]>(),
    member_id: nullable(uuid),
    item_id: nullable(uuid),
    item_type: nullable(oneOf<ItemType>()),
    value: nullable(text),
  },
  notes: {
    by_id: 'Who did it.',
    member_id: 'To whom it was done.',
    value: 'What was set, such as the new role.',
  },
  key: ['id'],
  indexes: ['(group_id, ordinal)', '(by_id)'],
  owner: {
    column: 'by_id',
    purge: 'keep',
    exported: { as: 'group-moderation', select: 'group_id, action, created_at' },
  },
});
