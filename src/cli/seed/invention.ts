import { type Edge, type Graph, graphOf } from './edge-list.ts';

/** Picks from a list, the same way on every run. */
export type Picker = <Item>(items: readonly Item[]) => Item;

export function seededPick(): Picker {
  let state = 20_260_101;
  return <Item>(items: readonly Item[]): Item => {
    state = (state * 48_271) % 2_147_483_647;
    return items[state % items.length] as Item;
  };
}

const FRIENDS_MADE_ON_JOINING = 8;

/** Newcomers befriend the well-connected more often, which gives the long tail of a real network. */
export function inventGraph(size: number, pick: Picker): Graph {
  const edges: Edge[] = [];
  const ends = [1];
  for (let member = 2; member <= size; member++) {
    const friends = Array.from({ length: FRIENDS_MADE_ON_JOINING }, () => pick(ends));
    for (const friend of new Set(friends)) {
      edges.push([member, friend]);
      ends.push(member, friend);
    }
  }
  return graphOf(edges);
}

const OPENINGS = [
  'Just back from',
  'Still thinking about',
  'Who else is going to',
  'Three hours at',
  'Notes from',
];
const PLACES = ['the night market', 'the river walk', 'choir practice', 'the repair café', 'the old library'];
const REMARKS = ['Worth every minute.', 'Bring a coat.', 'Never again. Until next week.', 'Ask me about it.'];
const TAGS = ['#weekend', '#music', '#outdoors', '#food', '#books', ''];
const COMMENTS = ['Count me in.', 'I was there too!', 'How did it end?', 'Next time, tell me first.'];

export const inventCaption = (pick: Picker): string =>
  `${pick(OPENINGS)} ${pick(PLACES)}. ${pick(REMARKS)} ${pick(TAGS)}`.trim();

export const inventComment = (pick: Picker): string => pick(COMMENTS);
