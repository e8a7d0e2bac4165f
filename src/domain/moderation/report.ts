import { z } from 'zod';
import { conflict } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, itemKey } from '../schema.ts';
import { type Target, target } from './moderation.ts';

/** One for each reporter and what they report. */
export const stream = (occasionId: string): Aggregate<boolean, Event> => ({
  name: `report-${occasionId}`,
  initial: false,
  evolve: () => true,
});

export const events = {
  ReportFiled: event({
    summary: 'A member reported an item or another member to the moderators, and to those of `groupId`.',
    facts: { reportId: id, reporterId: id, ...target, groupId: id.optional() },
    personal: {
      fields: { reason: z.string() },
      key: ({ reportId, reporterId }) => itemKey(reportId, reporterId),
    },
  }),
};
export type Event = EventOf<typeof events>;

export type Report = Target & {
  readonly reportId: string;
  readonly reporterId: string;
  readonly reason: string;
  readonly groupId?: string;
};

export function file(isFiled: boolean, report: Report): Event[] {
  if (isFiled) throw conflict('You have reported this already.');
  return [{ type: 'ReportFiled', data: report }];
}
