import type { Work } from '../engine/work.ts';
import { contactHandlers, sendContactReply } from './contact.ts';
import { ticketHandlers } from './tickets.ts';

export const supportWork: Work = {
  reactors: [{ name: 'support', on: [ticketHandlers, contactHandlers] }],
  jobs: [sendContactReply],
};
