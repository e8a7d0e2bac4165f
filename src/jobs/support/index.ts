import type { Work } from '../work.ts';
import { contactReactions, sendContactReply } from './contact.ts';
import { ticketReactions } from './tickets.ts';

export const supportWork: Work = {
  reactors: [{ name: 'support', on: { ...ticketReactions, ...contactReactions } }],
  jobs: [sendContactReply],
};
