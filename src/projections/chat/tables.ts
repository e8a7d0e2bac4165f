import type { Role } from '../../domain/chat/group.ts';
import type { MessageType } from '../../domain/chat/message.ts';
import type { Reaction } from '../../domain/posts/reaction.ts';
import { sql } from '../../platform/postgres/database.ts';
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
  uuids,
} from '../engine/table.ts';
import { hideable } from '../moderation/columns.ts';

export const conversations = table({
  name: 'conversations',
  description: 'Direct and group chats.',
  columns: {
    id: uuid,
    created_at: timestamp,
    last_sequence: counter,
    type: oneOf<'direct' | 'group'>(),
    named_by: nullable(uuid),
    name: nullable(text),
  },
  notes: {
    last_sequence: 'The sequence of its newest message.',
    named_by: 'The member who gave a group its present name.',
  },
  key: ['id'],
  indexes: ['(named_by) where named_by is not null'],
  owner: {
    column: 'named_by',
    purge: { set: 'name = null, named_by = null' },
    exported: { as: 'groups', select: 'id, name, created_at' },
  },
});

export const seats = table({
  name: 'conversation_seats',
  description:
    "A member's place in a conversation. It outlasts their leaving, as their messages do: count `where not has_left`.",
  columns: {
    conversation_id: uuid,
    member_id: uuid,
    joined_at: timestamp,
    ordinal: bigint,
    joined_after: counter,
    read_sequence: counter,
    sent_count: counter,
    last_sent_sequence: counter,
    has_left: flag,
    muted: flag,
    accepted: flag,
    cleared: flag,
    archived_after: nullable(integer),
    role: oneOf<Role>(),
    partner_id: nullable(uuid),
  },
  notes: {
    joined_after:
      "The conversation's last sequence when they joined, or last deleted it. They can read what follows it.",
    read_sequence: 'They have read up to this sequence.',
    accepted: 'They have accepted the conversation, so it is no longer a request.',
    cleared: 'They deleted it. It is listed again once it has a message after `joined_after`.',
    archived_after: 'It is archived while it has no message after this sequence.',
    partner_id: 'The other side of a direct conversation.',
  },
  key: ['conversation_id', 'member_id'],
  indexes: ['(member_id)', '(conversation_id, last_sent_sequence)'],
  owner: { column: 'member_id', purge: 'keep', exported: false },
});

export const messages = table({
  name: 'messages',
  description:
    'Chat messages. A deleted one leaves a row without text, so that a client can learn of the deletion.',
  columns: {
    id: uuid,
    conversation_id: uuid,
    sender_id: uuid,
    created_at: timestamp,
    ordinal: bigint,
    changed_ordinal: bigint,
    sequence: integer,
    sender_sequence: integer,
    deleted: flag,
    ...hideable,
    type: oneOf<MessageType>(),
    reply_to_id: nullable(uuid),
    story_id: nullable(uuid),
    edited_at: nullable(timestamp),
    client_message_id: nullable(text),
    content: text,
    media_ids: uuids,
  },
  notes: {
    sequence: 'Its number in its conversation, from 1.',
    sender_sequence:
      "Its number among its sender's messages here. Two of these give a count without visiting what lies between.",
    story_id: 'The story that it replies to.',
  },
  key: ['id'],
  indexes: [
    '(conversation_id, sequence)',
    '(conversation_id, changed_ordinal)',
    '(sender_id, conversation_id, sequence)',
    '(sender_id, conversation_id, sequence) where deleted or hidden',
  ],
  owner: {
    column: 'sender_id',
    purge: (memberId) => sql`
      with emptied as (
        update messages set deleted = true, content = '', client_message_id = null, media_ids = '{}'
        where sender_id = ${memberId} returning id)
      delete from message_reactions where message_id = any(array(select id from emptied))`,
    exported: {
      as: 'messages',
      select: `id, conversation_id, type, content, reply_to_id, story_id, media_ids, created_at, edited_at`,
      where: 'not deleted',
    },
  },
});

export const messageReactions = table({
  name: 'message_reactions',
  description: "A member's reaction to a chat message.",
  columns: { message_id: uuid, member_id: uuid, ordinal: bigint, reaction: oneOf<Reaction>() },
  key: ['message_id', 'member_id'],
  indexes: ['(member_id)'],
  owner: {
    column: 'member_id',
    purge: 'delete',
    exported: { as: 'message-reactions', select: 'message_id, reaction' },
  },
});
