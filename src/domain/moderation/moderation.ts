import { z } from 'zod';
import { invalid } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, memberKey, notPersonal } from '../schema.ts';
import { TARGET_TYPES, type Target, type TargetType, target } from './targets.ts';

export { TARGET_TYPES, type Target, type TargetType, target };

export const ACTIONS = ['dismiss', 'hide', 'unhide', 'delete', 'suspend', 'reinstate'] as const;
export type Action = (typeof ACTIONS)[number];

/** Lowest first: a severity's index is its rank. */
export const SEVERITIES = ['none', 'low', 'medium', 'high'] as const;

export const SCREENING_STATUSES = ['Pending', 'Approved', 'Rejected'] as const;
export type ScreeningStatus = (typeof SCREENING_STATUSES)[number];

/** All that screening and moderators decide about one item or member. */
export const stream = ({ targetId }: Pick<Target, 'targetId'>): Aggregate<State, Event> => ({
  name: `moderation-${targetId}`,
  initial: { screenedRevision: -1 },
  evolve: (state, { type, data }) => (type === 'ItemScreened' ? { screenedRevision: data.revision } : state),
});

const assessment = { severity: z.enum(SEVERITIES), score: z.number(), reasons: z.array(notPersonal) };
export type Assessment = z.output<z.ZodObject<typeof assessment>>;

export const events = {
  ItemScreened: event({
    summary:
      'One revision of a post or story was approved or rejected. Any severity but `none` raises an alert.',
    facts: { ...target, revision: z.int(), approved: z.boolean(), ...assessment },
  }),
  ItemFlagged: event({
    summary: 'Something that is on show holds a word that the admins have listed. It raises an alert.',
    facts: { ...target, ...assessment },
  }),
  ModeratorActed: event({
    summary: 'A moderator acted on an item or a member, perhaps to close the report or alert in `caseId`.',
    facts: { ...target, moderatorId: id, action: z.enum(ACTIONS), caseId: id.optional() },
    personal: { fields: { note: z.string() }, key: ({ moderatorId }) => memberKey(moderatorId) },
  }),
};
export type Event = EventOf<typeof events>;

export interface State {
  readonly screenedRevision: number;
}

/** A late verdict never displaces one on the same or a newer revision. */
export function screen(
  { screenedRevision }: State,
  target: Target,
  revision: number,
  found: Assessment,
): Event[] {
  if (revision <= screenedRevision) return [];
  return [
    { type: 'ItemScreened', data: { ...target, revision, approved: found.severity !== 'high', ...found } },
  ];
}

export function flag(target: Target, found: Assessment): Event[] {
  return [{ type: 'ItemFlagged', data: { ...target, ...found } }];
}

/** Stands for the moderator when the operator acts at the command line. */
export const OPERATOR_ID = '00000000-0000-0000-0000-000000000000';

export interface Decision {
  readonly moderatorId: string;
  readonly action: Action;
  readonly caseId?: string;
  readonly note?: string;
}

const FOR_MEMBERS: readonly Action[] = ['dismiss', 'suspend', 'reinstate'];
const FOR_ITEMS: readonly Action[] = ['dismiss', 'hide', 'unhide', 'delete'];

export function requireFitting({ targetType }: Pick<Target, 'targetType'>, action: Action): void {
  const fitting = targetType === 'Member' ? FOR_MEMBERS : FOR_ITEMS;
  if (!fitting.includes(action))
    throw invalid('action', `For this target it must be one of ${fitting.join(', ')}.`);
}

/** Unhiding also overrules screening, on the revision that it is holding back, if any. */
export function act(target: Target, decision: Decision, heldRevision?: number): Event[] {
  requireFitting(target, decision.action);
  const acted: Event = { type: 'ModeratorActed', data: { ...target, ...decision } };
  if (decision.action !== 'unhide' || heldRevision === undefined) return [acted];
  const cleared = {
    revision: heldRevision,
    approved: true,
    severity: 'none' as const,
    score: 0,
    reasons: [],
  };
  return [acted, { type: 'ItemScreened', data: { ...target, ...cleared } }];
}
