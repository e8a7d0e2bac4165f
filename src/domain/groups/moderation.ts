import { z } from 'zod';
import { type Aggregate, type EventOf, event, id } from '../schema.ts';

/** What is written in a group, and so falls to its moderators. */
export const ITEM_TYPES = ['Post', 'Comment', 'Event'] as const;
export type ItemType = (typeof ITEM_TYPES)[number];

/** What a group's moderators decide about one item. */
export const stream = (itemId: string): Aggregate<State, Event> => ({
  name: `groupModeration-${itemId}`,
  initial: { approvedRevision: -1, isPinned: false, isRemoved: false, dismissedIds: [] },
  evolve,
});

const act = { groupId: id, byId: id, itemType: z.enum(ITEM_TYPES), itemId: id, authorId: id };
export type Act = z.output<z.ZodObject<typeof act>>;

export const events = {
  GroupPostApproved: event({
    summary: "A group's moderator approved one revision of a post.",
    facts: { ...act, revision: z.int() },
  }),
  GroupPostPinned: event({ summary: 'A post was pinned to the top of its group.', facts: act }),
  GroupPostUnpinned: event({ summary: 'A post in a group is no longer pinned.', facts: act }),
  GroupItemRemoved: event({
    summary: "A group's moderator removed a post, comment or event. Its deletion follows.",
    facts: act,
  }),
  GroupReportDismissed: event({
    summary: "A group's moderator dismissed a report. The site's staff still have it.",
    facts: { ...act, reportId: id },
  }),
};
export type Event = EventOf<typeof events>;

export interface State {
  readonly approvedRevision: number;
  readonly isPinned: boolean;
  readonly isRemoved: boolean;
  readonly dismissedIds: readonly string[];
}

function evolve(state: State, { type, data }: Event): State {
  switch (type) {
    case 'GroupPostApproved':
      return { ...state, approvedRevision: data.revision };
    case 'GroupItemRemoved':
      return { ...state, isRemoved: true };
    case 'GroupReportDismissed':
      return { ...state, dismissedIds: [...state.dismissedIds, data.reportId] };
    default:
      return { ...state, isPinned: type === 'GroupPostPinned' };
  }
}

export function approve({ approvedRevision }: State, act: Act, revision: number): Event[] {
  return revision > approvedRevision ? [{ type: 'GroupPostApproved', data: { ...act, revision } }] : [];
}

export function setPinned({ isPinned }: State, act: Act, wanted: boolean): Event[] {
  return isPinned === wanted ? [] : [{ type: wanted ? 'GroupPostPinned' : 'GroupPostUnpinned', data: act }];
}

export function remove({ isRemoved }: State, act: Act): Event[] {
  return isRemoved ? [] : [{ type: 'GroupItemRemoved', data: act }];
}

export function dismiss({ dismissedIds }: State, act: Act, reportId: string): Event[] {
  return dismissedIds.includes(reportId)
    ? []
    : [{ type: 'GroupReportDismissed', data: { ...act, reportId } }];
}
