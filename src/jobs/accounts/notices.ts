import { type Notice, noticeMail } from '../../commands/accounts/notices.ts';
import * as Member from '../../domain/accounts/member.ts';
import { decode } from '../../eventstore/codec.ts';
import { job } from '../../platform/queue/queue.ts';
import type { Reactor, ReactorHandlers } from '../engine/reactor.ts';
import type { Job } from '../engine/worker.ts';
import { sendMail } from '../mail.ts';
import { mailChangeLink } from './email-change.ts';

/** Goes to the address that the member had just before the event, if that is in their stream, or else to the present one. */
export const sendNotice: Job<{ eventId: string; memberId: string; notice: Notice | 'undoOffer' }> = {
  name: 'send-account-notice',
  lane: 'account-mail',
  onRestore: 'drop',
  async run({ eventId, memberId, notice }, command) {
    const { services } = command;
    const { store, vault, settings } = services;
    const events = await decode(await store.readStream(Member.stream(memberId).name), vault.keys);
    if (events.some(({ type }) => type === 'AccountClosed')) return;
    const index = events.findIndex(({ id }) => id === eventId);
    const earlier = index < 0 ? events : events.slice(0, index);
    const to = earlier.flatMap(({ data }) => ('email' in data && data.email) || []).at(-1);
    if (!to) return;
    if (notice === 'undoOffer') await mailChangeLink(command, 'undo-email-change', memberId, to);
    else await sendMail(services, { id: eventId, to, ...noticeMail(settings, notice) });
  },
};

const handlers: ReactorHandlers = {
  EmailChanged({ id, data: { memberId, cause } }, { enqueue }) {
    if (cause === 'undo') return;
    enqueue(
      job(sendNotice, { eventId: id, memberId, notice: cause === 'admin' ? 'emailReplaced' : 'undoOffer' }),
    );
  },
  ModeratorActed({ id, data: { action, targetId } }, { enqueue }) {
    if (action === 'suspend' || action === 'reinstate')
      enqueue(job(sendNotice, { eventId: id, memberId: targetId, notice: action }));
  },
};

export const noticeReactor: Reactor = { name: 'account-notices', on: [handlers] };
