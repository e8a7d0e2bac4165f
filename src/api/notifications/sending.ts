import { z } from 'zod';
import { sendNotification } from '../../commands/notifications.ts';
import { TYPES } from '../../domain/notifications/types.ts';
import {
  choice,
  filledText,
  flag,
  freeObject,
  guid,
  instant,
  label,
  storable,
  text,
} from '../../wire/fields.ts';
import { Notification, showNotification } from '../../wire/notifications.ts';
import { created } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

function isJsonObject(json: string): boolean {
  try {
    return freeObject.safeParse(JSON.parse(json)).success;
  } catch {
    return false;
  }
}

const actionData = z
  .union([storable, freeObject.transform((data) => JSON.stringify(data))])
  .pipe(text(4000).refine(isJsonObject, 'This must be an object, or the JSON of one.'));

export const sendingRoutes: Route[] = [
  route('POST /api/notification', {
    summary: 'Send a member a notification',
    access: 'Admin',
    body: z.object({
      userId: guid,
      type: choice(TYPES),
      title: label(200),
      message: filledText(2000),
      senderId: guid.optional(),
      imageUrl: text(2000).optional(),
      actionUrl: text(2000).optional(),
      actionData: actionData.optional(),
      metadata: freeObject.optional(),
      expiresAt: instant.optional(),
      isPersistent: flag.optional(),
    }),
    reply: created(Notification),
    async handle({ command, body, view, platform }) {
      const { userId: memberId, type, senderId, expiresAt, isPersistent, ...custom } = body;
      const notice = { memberId, type, senderId, expiresAt: expiresAt?.toISOString(), isPersistent, custom };
      const theirView = { ...view, viewerId: memberId };
      return showNotification({ view: theirView, platform }, await sendNotification(command, notice));
    },
  }),
];
