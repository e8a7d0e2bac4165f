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
  'Three hours at',
  'Notes from',
  'Took my neighbour to',
  'Nearly missed',
  'My first time at',
  'Rain did not stop',
];
/** Each with its hashtag. */
const PLACES = [
  ['the night market', '#food'],
  ['the river walk', '#outdoors'],
  ['choir practice', '#music'],
  ['the repair café', '#repair'],
  ['the library sale', '#books'],
  ['the seed swap', '#garden'],
  ['the harbour swim', '#outdoors'],
  ['the quiz night', '#weekend'],
  ['the bread class', '#food'],
  ['the open-air cinema', '#weekend'],
] as const;
const REMARKS = [
  'Worth every minute.',
  'Bring a coat.',
  'Never again. Until next week.',
  'Ask me about it.',
  'Half the street was there.',
  'I only meant to stay ten minutes.',
  'Who is coming next time?',
  'My feet have complaints.',
];
const COMMENTS = [
  'Count me in.',
  'I was there too!',
  'How did it end?',
  'Next time, tell me first.',
  'Can children come?',
  'I keep meaning to go.',
  'So that was you!',
];

export function inventCaption(pick: Picker): string {
  const [place, tag] = pick(PLACES);
  return `${pick(OPENINGS)} ${place}. ${pick(REMARKS)} ${pick([tag, tag, ''])}`.trim();
}

export const inventComment = (pick: Picker): string => pick(COMMENTS);
