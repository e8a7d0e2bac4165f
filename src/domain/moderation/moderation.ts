import { z } from 'zod';
import { conflict, invalid } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, instant, memberKey, notPersonal } from '../schema.ts';
import { TARGET_TYPES, type Target, type TargetType, target } from './targets.ts';

export { TARGET_TYPES, type Target, type TargetType, target };

export const ACTIONS = ['dismiss', 'hide', 'unhide', 'delete', 'suspend', 'reinstate', 'warn'] as const;
export type Action = (typeof ACTIONS)[number];

/** The actions that go against a member, who is told of them and can appeal. */
export const SANCTIONS = ['warn', 'hide', 'delete', 'suspend'] as const;
export type Sanction = (typeof SANCTIONS)[number];

/** A case is about an item, a member, or a wave of new accounts. */
export const CASE_TYPES = [...TARGET_TYPES, 'Wave'] as const;
export type CaseType = (typeof CASE_TYPES)[number];

/** Lowest first: a severity's index is its rank. */
export const SEVERITIES = ['none', 'low', 'medium', 'high'] as const;

export const SCREENING_STATUSES = ['Pending', 'Approved', 'Rejected'] as const;
export type ScreeningStatus = (typeof SCREENING_STATUSES)[number];

/** All that screening and moderators decide about one item, member or wave. */
export const stream = ({ targetId }: Pick<Target, 'targetId'>): Aggregate<State, Event> => ({
  name: `moderation-${targetId}`,
  initial: { screenedRevision: -1, actions: 0 },
  evolve,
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
    summary: 'Something that is on show holds a listed word, or screening doubts it. It raises an alert.',
    facts: { ...target, ...assessment },
  }),
  ModeratorActed: event({
    summary: 'A moderator acted on an item or a member, perhaps to close the report or alert in `caseId`.',
    facts: { ...target, moderatorId: id, action: z.enum(ACTIONS), caseId: id.optional() },
    personal: { fields: { note: z.string() }, key: ({ moderatorId }) => memberKey(moderatorId) },
  }),
  SanctionIssued: event({
    summary: 'The action just before went against `ownerId`, who is given this reason and can appeal.',
    facts: { sanctionId: id, ...target, action: z.enum(SANCTIONS), until: instant.optional() },
    personal: { fields: { reason: z.string() }, key: ({ ownerId }) => memberKey(ownerId) },
  }),
  WaveDecided: event({
    summary: 'A moderator closed the case of a wave. What that does to each account has its own event.',
    facts: { waveId: id, moderatorId: id, action: z.enum(ACTIONS) },
  }),
};
export type Event = EventOf<typeof events>;

export interface State {
  readonly screenedRevision: number;
  /** How often moderators have acted. */
  readonly actions: number;
}

function evolve(state: State, { type, data }: Event): State {
  if (type === 'ItemScreened') return { ...state, screenedRevision: data.revision };
  const isAction = type === 'ModeratorActed' || type === 'WaveDecided';
  return isAction ? { ...state, actions: state.actions + 1 } : state;
}

/** `version` is the number of actions that the moderator knew of, if they say. */
export function requireCurrent({ actions }: State, version: number = actions): void {
  if (version !== actions) throw conflict('A colleague has acted on this since you loaded it. Look again.');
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

/** Stands for the moderator when the operator acts at the command line, or Kith by itself. */
export const OPERATOR_ID = '00000000-0000-0000-0000-000000000000';

export interface Decision {
  readonly moderatorId: string;
  readonly action: Action;
  readonly caseId?: string;
  readonly note?: string;
}

const FOR_ITEMS: readonly Action[] = ['dismiss', 'warn', 'hide', 'unhide', 'delete'];
const FOR_OTHERS: Partial<Record<CaseType, readonly Action[]>> = {
  Member: ['dismiss', 'warn', 'suspend', 'reinstate'],
  Wave: ['dismiss', 'suspend', 'reinstate', 'delete'],
};

export function requireFitting({ targetType }: { targetType: CaseType }, action: Action): void {
  const fitting = FOR_OTHERS[targetType] ?? FOR_ITEMS;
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

export function sanction(
  target: Target,
  wanted: Action,
  terms: { sanctionId: string; reason?: string; until?: string },
): Event[] {
  const action = SANCTIONS.find((each) => each === wanted);
  return action ? [{ type: 'SanctionIssued', data: { ...target, action, ...terms } }] : [];
}
