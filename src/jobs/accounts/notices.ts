import { LINK_MAIL_JOB } from '../../commands/accounts/mailed-links.ts';
import { type Notice, noticeMail } from '../../commands/accounts/notices.ts';
import * as Member from '../../domain/accounts/member.ts';
import { decode } from '../../eventstore/codec.ts';
import { job } from '../../platform/queue/queue.ts';
import { findSanction } from '../../projections/moderation/sanction-queries.ts';
import type { Reactor, ReactorCommand, ReactorHandlers } from '../engine/reactor.ts';
import type { Job } from '../engine/worker.ts';
import { sendMail } from '../mail.ts';
import { mailChangeLink } from './email-change.ts';

/** Goes to the address that the member had just before the event, if that is in their stream, or else to the present one. */
export const sendNotice: Job<{
  eventId: string;
  memberId: string;
  notice: Notice | 'undoOffer';
  sanctionId?: string;
}> = {
  name: 'send-account-notice',
  lane: 'account-mail',
  onRestore: 'drop',
  async run({ eventId, memberId, notice, sanctionId }, command) {
    const { services } = command;
    const { store, vault, settings } = services;
    const events = await decode(await store.readStream(Member.stream(memberId).name), vault.keys);
    if (events.some(({ type }) => type === 'AccountClosed')) return;
    const index = events.findIndex(({ id }) => id === eventId);
    const earlier = index < 0 ? events : events.slice(0, index);
    const to = earlier.flatMap(({ data }) => ('email' in data && data.email) || []).at(-1);
    if (!to) return;
    if (notice === 'undoOffer') return mailChangeLink(command, 'undo-email-change', memberId, to);
    const sanction = sanctionId ? await findSanction(services.db, sanctionId) : undefined;
    const terms = notice === 'appealRejected' ? { reason: sanction?.answer } : sanction;
    await sendMail(services, { id: eventId, to, memberId, ...noticeMail(settings, notice, terms) });
  },
};

function askToVerify({ services, enqueue }: ReactorCommand, memberId: string): void {
  if (services.settings.VERIFICATION_MAIL) enqueue(job(LINK_MAIL_JOB, { purpose: 'verify-email', memberId }));
}

const handlers: ReactorHandlers = {
  EmailChanged({ id, data: { memberId, cause } }, { enqueue }) {
    if (cause === 'undo') return;
    enqueue(
      job(sendNotice, { eventId: id, memberId, notice: cause === 'admin' ? 'emailReplaced' : 'undoOffer' }),
    );
  },
  ModeratorActed({ id, data: { action, targetId } }, { enqueue }) {
    if (action === 'reinstate') enqueue(job(sendNotice, { eventId: id, memberId: targetId, notice: action }));
  },
  NewcomerArrived: ({ data }, command) => data.needsApproval || askToVerify(command, data.memberId),
  SignUpApproved({ id, data: { memberId } }, command) {
    command.enqueue(job(sendNotice, { eventId: id, memberId, notice: 'approved' }));
    askToVerify(command, memberId);
  },
};

export const noticeReactor: Reactor = { name: 'account-notices', on: [handlers] };
