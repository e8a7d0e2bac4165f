import type { Picker } from './invention.ts';

// The two lengths share no factor, so every pairing comes once before any comes again.
const FIRST_NAMES =
  `Amara Bruno Chiyo Dilan Elif Farid Greta Hana Idris Juno Kofi Lucía Mateo Noor Oskar Priya Quinn
  Rosa Soren Tariq Uma Vikram Wren Ximena Yusuf Zoë Anouk Bao Caspian Dalia Emeka`.split(/\s+/);
const LAST_NAMES = `Fernwick Oakhollow Marlowby Tidewell Ashgrove Quillon Brambleton Larkmoor Wrenfield Mossby
  Thistledown Riverlee Hazelmere Pinecroft Emberly Starling Willowby Cloverdale Foxmere Saltmarsh`.split(
  /\s+/,
);

/** A few members write their names in other scripts. Each says "sample". */
const IN_OTHER_SCRIPTS: Readonly<Record<number, string>> = {
  7: 'ليلى مثال',
  12: '見本 さくら',
  19: 'Мира Примерова',
};

export const nameOf = (member: number): string =>
  IN_OTHER_SCRIPTS[member] ??
  `${FIRST_NAMES[(member + FIRST_NAMES.length - 1) % FIRST_NAMES.length]} ${LAST_NAMES[(member * 7) % LAST_NAMES.length]}`;

const PASTIMES = [
  'Bakes bread',
  'Mends bicycles',
  'Sings alto',
  'Grows tomatoes',
  'Swims all year',
  'Draws birds',
];
const ADMISSIONS = ['Always early.', 'Owns too many maps.', 'Will lend you a ladder.', 'Loses at chess.'];
const QUARTERS = ['Old Harbour', 'Mill Lane', 'Upper Meadow', 'Lantern Hill', 'The Orchards'];
const TRADES = ['Librarian', 'Nurse', 'Carpenter', 'Teacher', 'Ferry pilot', 'Gardener', 'Cook'];

export const inventProfile = (pick: Picker): { bio: string; location: string; work: string } => ({
  bio: `${pick(PASTIMES)}. ${pick(ADMISSIONS)} A sample member.`,
  location: pick(QUARTERS),
  work: pick(TRADES),
});
