import { execute } from '../../commands/engine/execute.ts';
import { notify } from '../../commands/notifications.ts';
import * as Contact from '../../domain/support/contact.ts';
import { job } from '../../platform/queue/queue.ts';
import { adminIds } from '../../projections/accounts/queries.ts';
import { requireContactMessage } from '../../projections/support/contact-queries.ts';
import type { ReactorHandlers } from '../engine/reactor.ts';
import type { Job } from '../engine/worker.ts';
import { sendMail } from '../mail.ts';

export const sendContactReply: Job<Contact.ReplyIds> = {
  name: 'send-contact-reply',
  lane: 'mail',
  onRestore: 'drop',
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

export const contactHandlers: ReactorHandlers = {
  async ContactMessageReceived({ data: { messageId } }, command) {
    const notice = {
      type: 'General' as const,
      context: { kind: 'contactMessage', contactMessageId: messageId },
      custom: {
        title: 'New contact message',
        message: 'Someone has written through the contact form.',
        actionUrl: `/admin/contact/${messageId}`,
      },
    };
    const admins = await adminIds(command.services.db);
    await Promise.all(admins.map((memberId) => notify(command, { ...notice, memberId })));
  },
  ContactReplyWritten: ({ data: { messageId, replyId } }, { enqueue }) =>
    enqueue(job(sendContactReply, { messageId, replyId })),
};
