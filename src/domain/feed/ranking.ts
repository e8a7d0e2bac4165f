/** What is known about an item and the viewer's tie to its author. */
export interface Signals {
  readonly tie: 'self' | 'friend' | 'followed';
  /** How often the viewer has responded to this author. */
  readonly interactions: number;
  readonly ageMs: number;
  /** The response that the item has had from everyone. */
  readonly engagement: number;
  readonly isSeen?: boolean;
}

/** Each part runs from 0 to 1. */
export interface ScoreDetails {
  readonly recencyScore: number;
  readonly interactionScore: number;
  readonly relationshipScore: number;
  readonly popularityScore: number;
}

const WEIGHTS = { recency: 0.4, relationship: 0.25, interaction: 0.2, popularity: 0.15 } as const;

const HALF_LIFE_MS = 12 * 60 * 60 * 1000;
const CLOSENESS = { self: 1, friend: 1, followed: 0.5 } as const;
const INTERACTIONS_FOR_HALF = 5;
const ENGAGEMENT_FOR_HALF = 10;

/** Rises from 0 towards 1, so that no amount of one signal drowns the others. */
const saturate = (amount: number, half: number): number => 1 - half / (amount + half);

export function explain({ tie, interactions, ageMs, engagement }: Signals): ScoreDetails {
  return {
    recencyScore: Math.exp(-Math.LN2 * (Math.max(ageMs, 0) / HALF_LIFE_MS)),
    interactionScore: saturate(interactions, INTERACTIONS_FOR_HALF),
    relationshipScore: CLOSENESS[tie],
    popularityScore: saturate(engagement, ENGAGEMENT_FOR_HALF),
  };
}

function score(details: ScoreDetails): number {
  return (
    WEIGHTS.recency * details.recencyScore +
    WEIGHTS.relationship * details.relationshipScore +
    WEIGHTS.interaction * details.interactionScore +
    WEIGHTS.popularity * details.popularityScore
  );
}

export interface Ranked<Item> {
  readonly item: Item;
  readonly score: number;
  readonly signals: Signals;
}

export function scored<Item>(item: Item, signals: Signals): Ranked<Item> {
  return { item, score: score(explain(signals)), signals };
}

const bestFirst = (a: Ranked<unknown>, b: Ranked<unknown>): number =>
  a.score > b.score ? -1 : Number(a.score < b.score);

export const JUST_POSTED_MS = 10 * 60 * 1000;

/**
 * What the viewer has not seen, and then what they have, each with the best first. Equal scores keep the order
 * given, which must be newest first. What they have just posted counts as full interaction, so that they find
 * it at the top when they look for it.
 */
export function rank<Item>(newestFirst: readonly Item[], signalsOf: (item: Item) => Signals): Ranked<Item>[] {
  const unseen: Ranked<Item>[] = [];
  const seen: Ranked<Item>[] = [];
  let hasJustPosted = false;
  for (const item of newestFirst) {
    const signals = signalsOf(item);
    const isJustPosted: boolean = !hasJustPosted && signals.tie === 'self' && signals.ageMs < JUST_POSTED_MS;
    hasJustPosted ||= isJustPosted;
    (signals.isSeen ? seen : unseen).push(
      scored(item, isJustPosted ? { ...signals, interactions: Infinity } : signals),
    );
  }
  return unseen.sort(bestFirst).concat(seen.sort(bestFirst));
}
