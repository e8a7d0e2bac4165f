import { z } from 'zod';
import {
  deleteContactMessage,
  receiveContactMessage,
  replyToContactMessage,
} from '../../commands/support/contact.ts';
import { REPLY_STATUSES } from '../../domain/support/contact.ts';
import type { Bucket } from '../../platform/cluster/rate-limits.ts';
import type { Settings } from '../../platform/settings.ts';
import { listContactMessages, requireContactMessage } from '../../projections/support/contact-queries.ts';
import { email, filledText, flag, id, label, text, timestamp } from '../../wire/fields.ts';
import { list } from '../http/lists.ts';
import { created, noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const ContactMessage = z
  .object({
    id,
    name: z.string(),
    email: z.string(),
    subject: z.string().nullable(),
    message: z.string(),
    isAnswered: z.boolean(),
    createdAt: timestamp,
  })
  .meta({ id: 'ContactMessage' });

const ContactThread = ContactMessage.extend({
  replies: z.array(
    z.object({
      id,
      message: z.string(),
      status: z.enum(REPLY_STATUSES),
      createdBy: id,
      createdAt: timestamp,
    }),
  ),
}).meta({ id: 'ContactThread' });

const message = filledText(10_000);

function contactBucket({ RATE_LIMIT_ANONYMOUS }: Settings): Bucket {
  return { name: 'contact', limit: Math.ceil(RATE_LIMIT_ANONYMOUS / 10), seconds: 3600 };
}

export const contactRoutes: Route[] = [
  route('POST /api/Contact', {
    summary: 'Write to the admins, with or without an account',
    description: 'Each client address may send a tenth of `RATE_LIMIT_ANONYMOUS` in an hour.',
    access: 'public',
    rateLimit: contactBucket,
    body: z.object({ name: label(100), email, subject: text(200).optional(), message }),
    reply: created(z.object({ id }), 'Thank you. Any answer will come by mail.'),
    handle: async ({ command, body }) => ({ id: await receiveContactMessage(command, body) }),
  }),

  route('GET /api/Contact', {
    summary: 'The contact messages',
    access: 'Admin',
    query: { isAnswered: flag.optional() },
    reply: list(ContactMessage),
    handle: ({ view, query, paging }) => listContactMessages(view.db, query.isAnswered, paging),
  }),

  route('GET /api/Contact/{messageId}', {
    summary: 'A contact message and its replies',
    access: 'Admin',
    reply: ok(ContactThread),
    handle: ({ view, params }) => requireContactMessage(view.db, params.messageId),
  }),

  route('POST /api/Contact/{messageId}/reply', {
    summary: 'Answer a contact message by mail',
    access: 'Admin',
    body: z.object({ message }),
    reply: ok(ContactThread),
    async handle({ command, view, params, body }) {
      await replyToContactMessage(command, params.messageId, body.message);
      return requireContactMessage(view.db, params.messageId);
    },
  }),

  route('DELETE /api/Contact/{messageId}', {
    summary: 'Erase a contact message and its replies',
    access: 'Admin',
    reply: noContent,
    handle: ({ command, params }) => deleteContactMessage(command, params.messageId),
  }),
];
