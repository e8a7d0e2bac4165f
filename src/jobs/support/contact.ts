import { execute } from '../../commands/execute.ts';
import { notify } from '../../commands/notifications.ts';
import * as Contact from '../../domain/support/contact.ts';
import { job } from '../../platform/job-queue.ts';
import { adminIds } from '../../projections/members/queries.ts';
import { requireContactMessage } from '../../projections/support/contact-queries.ts';
import type { Reactor } from '../engine/reactor.ts';
import type { Job } from '../engine/worker.ts';
import { eraseKeys } from '../erasure.ts';
import { sendMail } from '../mail.ts';

export const sendContactReply: Job<Contact.ReplyIds> = {
  name: 'send-contact-reply',
  async run(ids, command) {
    const { services } = command;
    const { email, replies } = await requireContactMessage(services.db, ids.messageId);
    const reply = replies.find(({ id }) => id === ids.replyId);
    if (reply?.status !== 'Queued') return;
    // Anyone can give any address, so the mail repeats nothing that the sender wrote.
    const wasAccepted = await sendMail(services, {
      id: reply.id,
      to: email,
      subject: `${services.settings.SITE_NAME}: an answer to your message`,
      paragraphs: [reply.message],
    });
    await execute(command, Contact.stream(ids.messageId), (state) =>
      Contact.recordMailing(state, ids, wasAccepted),
    );
  },
};

export const contactReactions: Reactor['on'] = {
  async ContactMessageReceived({ data: { messageId } }, reaction) {
    const notice = {
      type: 'General' as const,
      context: { kind: 'contactMessage', contactMessageId: messageId },
      custom: {
        title: 'New contact message',
        message: 'Someone has written through the contact form.',
        actionUrl: `/admin/contact/${messageId}`,
      },
    };
    const admins = await adminIds(reaction.services.db);
    await Promise.all(admins.map((memberId) => notify(reaction, { ...notice, memberId })));
  },
  ContactReplyWritten: ({ data: { messageId, replyId } }, { enqueue }) =>
    enqueue(job(sendContactReply, { messageId, replyId })),
  ContactMessageDeleted: ({ data }, { enqueue }) => enqueue(job(eraseKeys, { ids: [data.messageId] })),
};
