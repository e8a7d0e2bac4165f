const STAND_INS = new Map(
  Object.entries({
    a: '4@аα',
    c: 'с',
    e: '3еε',
    i: '1!іι',
    k: 'кκ',
    o: '0оο',
    p: 'рρ',
    s: '5$ѕ',
    t: '7тτ',
    u: 'υ',
    x: 'хχ',
    y: 'у',
  }).flatMap(([letter, standIns]) => [...standIns].map((standIn) => [standIn, letter] as const)),
);

const OFTEN_STARRED = `fuck fucks fucked fucker fuckers fucking fuckin motherfucker shit shitty bullshit
  bitch bitches cunt cunts dick ass asshole assholes bastard whore slut pussy retard retarded faggot
  nigga nigger`.split(/\s+/);

// An exclamation mark stands for a letter only inside a word.
const CHUNK = /(?:[\p{L}\p{N}@$]|!(?=\p{L}))+/gu;
const STARRED = /(?<![a-z*])[a-z]+\*[a-z*]*/g;
const SPELLED_OUT = /(?<![\p{L}\p{N}'’])\p{L}(?:[ ._-]\p{L}(?![\p{L}\p{N}])){2,}/gu;
const STRETCHED = /(\p{L})\1{2,}/gu;

function withoutStandIns(chunk: string): string {
  if (!/[a-z]/.test(chunk)) return chunk;
  return [...chunk].map((character) => STAND_INS.get(character) ?? character).join('');
}

function withoutStars(starred: string): string {
  const fits = (word: string): boolean =>
    word.length === starred.length &&
    [...starred].every((letter, at) => letter === '*' || letter === word[at]);
  return OFTEN_STARRED.find(fits) ?? starred;
}

/** The folded text itself, and what it may stand for: `1d10t`, `f*ck`, `i d i o t`, `idiooot`. */
export function readingsOf(folded: string): string[] {
  const undisguised = folded
    .replace(CHUNK, withoutStandIns)
    .replace(STARRED, withoutStars)
    .replace(SPELLED_OUT, (letters) => letters.replace(/[ ._-]/g, ''));
  const unstretched = ['$1', '$1$1'].map((letters) => undisguised.replace(STRETCHED, letters));
  return [...new Set([folded, ...unstretched])];
}
