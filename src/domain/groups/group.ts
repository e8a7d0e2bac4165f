import { z } from 'zod';
import { type Writing, writing } from '../moderation/targets.ts';
import { conflict, found } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id } from '../schema.ts';

/** Widest first. */
export const PRIVACIES = ['Public', 'Private', 'Secret'] as const;
export type Privacy = (typeof PRIVACIES)[number];

// In the log, a bare `Group…` or `group-…` is a group chat.
export const stream = (groupId: string): Aggregate<State, Event> => ({
  name: `communityGroup-${groupId}`,
  initial: null,
  evolve,
});

const act = { groupId: id, byId: id };
type Act = z.output<z.ZodObject<typeof act>>;
const privacy = z.enum(PRIVACIES);

/** The key is the group's own, so that its texts outlast whoever wrote them. */
const texts = {
  fields: { name: z.string(), description: z.string(), rules: z.string() },
  key: ({ groupId }: Act) => ({ id: groupId, ownerId: groupId }),
};
type Texts = z.output<z.ZodObject<typeof texts.fields>>;

const forOthers = ({ groupId, byId, name, description, rules }: Act & Partial<Texts>): Writing =>
  writing('Group', groupId, byId, { name, description, rules });

export const events = {
  CommunityGroupCreated: event({
    summary: 'A member started a group, and owns it.',
    facts: { ...act, privacy, postsNeedApproval: z.boolean(), coverId: id.optional() },
    personal: texts,
    forOthers,
  }),
  CommunityGroupDescribed: event({
    summary: "A group's name, description or rules changed. The event holds all three.",
    facts: act,
    personal: texts,
    forOthers,
  }),
  CommunityGroupNarrowed: event({ summary: 'A group became more private.', facts: { ...act, privacy } }),
  CommunityGroupApprovalSet: event({
    summary: 'A group began or ceased to hold posts for approval.',
    facts: { ...act, postsNeedApproval: z.boolean() },
  }),
  CommunityGroupCoverChanged: event({
    summary: "A group's cover was set or removed.",
    facts: { ...act, coverId: id.optional(), replaces: id.optional() },
  }),
  CommunityGroupHandedOver: event({
    summary: 'A group has a new owner. Without `byId`, the last one closed their account.',
    facts: { groupId: id, byId: id.optional(), ownerId: id },
  }),
  CommunityGroupDeleted: event({
    summary: 'A group was deleted. Its posts and events follow.',
    facts: { groupId: id },
    erases: ({ groupId }) => [groupId],
  }),
};
export type Event = EventOf<typeof events>;

export interface Setup extends Texts {
  readonly privacy: Privacy;
  readonly postsNeedApproval: boolean;
  readonly coverId?: string;
}
export type State = (Setup & { readonly ownerId: string }) | null;

function evolve(state: State, { type, data }: Event): State {
  switch (type) {
    case 'CommunityGroupCreated':
      return { name: '', description: '', rules: '', ...data, ownerId: data.byId };
    case 'CommunityGroupCoverChanged':
      return state && { ...state, coverId: data.coverId };
    case 'CommunityGroupDeleted':
      return null;
    default:
      return state && { ...state, ...data };
  }
}

export function create(state: State, act: Act, setup: Setup): Event[] {
  return state ? [] : [{ type: 'CommunityGroupCreated', data: { ...act, ...setup } }];
}

/** A `coverId` of null removes the cover. */
export type Changes = Partial<Omit<Setup, 'coverId'>> & { readonly coverId?: string | null };

export function change(state: State, act: Act, changes: Changes): Event[] {
  const was = found(state, 'Group');
  const { name = was.name, description = was.description, rules = was.rules } = changes;
  const { privacy = was.privacy, postsNeedApproval = was.postsNeedApproval } = changes;
  const coverId = changes.coverId === null ? undefined : (changes.coverId ?? was.coverId);
  if (PRIVACIES.indexOf(privacy) < PRIVACIES.indexOf(was.privacy))
    throw conflict("A group's privacy can only be narrowed: its members wrote for the audience that it has.");

  const events: Event[] = [];
  if (name !== was.name || description !== was.description || rules !== was.rules)
    events.push({ type: 'CommunityGroupDescribed', data: { ...act, name, description, rules } });
  if (privacy !== was.privacy) events.push({ type: 'CommunityGroupNarrowed', data: { ...act, privacy } });
  if (postsNeedApproval !== was.postsNeedApproval)
    events.push({ type: 'CommunityGroupApprovalSet', data: { ...act, postsNeedApproval } });
  if (coverId !== was.coverId)
    events.push({ type: 'CommunityGroupCoverChanged', data: { ...act, coverId, replaces: was.coverId } });
  return events;
}

/** Does nothing if the group has passed from `formerId` in the meantime. */
export function handOver(
  state: State,
  formerId: string,
  data: { groupId: string; byId?: string; ownerId: string },
): Event[] {
  return state?.ownerId === formerId ? [{ type: 'CommunityGroupHandedOver', data }] : [];
}

export function discard(state: State, groupId: string): Event[] {
  return state ? [{ type: 'CommunityGroupDeleted', data: { groupId } }] : [];
}
