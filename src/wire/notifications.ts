import { z } from 'zod';
import { PRIORITIES, rulesOf, STATUSES, TYPES } from '../domain/notifications/types.ts';
import { word } from '../domain/notifications/wording.ts';
import { found } from '../domain/refusal.ts';
import { findNotification, type NotificationRow } from '../projections/notifications/queries.ts';
import { presentUser, UserSummary } from './accounts.ts';
import type { ViewContext } from './context.ts';
import { id, timestamp } from './fields.ts';

export const Notification = z
  .object({
    id,
    userId: id,
    senderId: id.nullable(),
    sender: UserSummary.nullable(),
    type: z.enum(TYPES),
    status: z.enum(STATUSES),
    priority: z.enum(PRIORITIES),
    title: z.string(),
    message: z.string(),
    imageUrl: z.string().nullable(),
    actionUrl: z.string(),
    actionData: z
      .string()
      .meta({ description: 'The JSON of an object that names what the notification is about.' }),
    createdAt: timestamp,
    readAt: timestamp.nullable(),
    expiresAt: timestamp.nullable(),
    isPersistent: z.boolean(),
    metadata: z.record(z.string(), z.unknown()),
    rowVersion: z.base64(),
  })
  .meta({ id: 'Notification' });

const VERSION_BYTES = 8;

function encodeRevision(revision: number): string {
  const bytes = Buffer.alloc(VERSION_BYTES);
  bytes.writeBigUInt64BE(BigInt(revision));
  return bytes.toString('base64');
}

/** Reads as the revision that it stands for. Base64 that this service never gave out is merely stale. */
export const rowVersion: z.ZodType<number> = z
  .base64('This must be the rowVersion of the notification, in base64.')
  .min(1, 'This cannot be empty.')
  .transform((text) => {
    const bytes = Buffer.from(text, 'base64');
    return bytes.length === VERSION_BYTES ? Number(bytes.readBigUInt64BE()) : -1;
  });

export function presentNotification(
  context: ViewContext,
  row: NotificationRow,
): z.output<typeof Notification> {
  const { title, message, actionUrl } = word(row);
  const { custom } = row;
  const sender = row.sender && presentUser(context, row.sender);
  return {
    id: row.id,
    userId: row.member_id,
    senderId: sender?.id ?? null,
    sender,
    type: row.type,
    status: row.status,
    priority: rulesOf(row.type).priority,
    title: custom?.title ?? title,
    message: custom?.message ?? message,
    imageUrl: custom?.imageUrl ?? sender?.profilePicture ?? null,
    actionUrl: custom?.actionUrl ?? actionUrl,
    actionData: custom?.actionData ?? JSON.stringify(row.context),
    createdAt: row.created_at,
    readAt: row.read_at,
    expiresAt: row.expires_at,
    isPersistent: row.is_persistent,
    metadata: custom?.metadata ?? {},
    rowVersion: encodeRevision(row.revision),
  };
}

export async function showNotification(
  context: ViewContext,
  id: string,
): Promise<z.output<typeof Notification>> {
  return presentNotification(context, found(await findNotification(context.view, id), 'Notification'));
}
