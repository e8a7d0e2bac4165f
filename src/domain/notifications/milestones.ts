/** A post is popular from this many reactions on. */
export const POPULAR_REACTIONS = 10;

const MILESTONES = [10, 50, 100, 500, 1000, 5000, 10_000, 100_000, 1_000_000];

/** The highest round number that a count of friends, followers or posts has reached. */
export function milestoneAt(count: number): number | undefined {
  return MILESTONES.findLast((milestone) => milestone <= count);
}
