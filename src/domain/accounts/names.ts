import { invalid } from '../refusal.ts';
import { caseless, skeleton, withoutPiledMarks } from '../spelling.ts';
import { FILLERS, TITLES } from './staff-titles.ts';

/** Joiners, variation selectors and the tags of flags are invisible too, but some scripts and emoji are spelled with them. */
const UNSEEN =
  /(?![\p{Join_Control}\p{Variation_Selector}\u180e\u{e0020}-\u{e007f}])[\p{Default_Ignorable_Code_Point}\p{Cc}\u2800]/gu;

/** Without what could reorder the text around it, spill over its line or hide in it. Empty if nothing shows. */
export function cleanName(name: string): string {
  const clean = withoutPiledMarks(name.replace(/[\t-\r\p{Zl}\p{Zp}]/gu, ' ').replace(UNSEEN, ''))
    .replace(/\s{2,}/g, ' ')
    .trim();
  return /[\p{L}\p{N}\p{S}\p{P}]/u.test(clean) ? clean : '';
}

const DIGITS_FOR_LETTERS: Readonly<Record<string, string>> = {
  3: 'e',
  4: 'a',
  5: 's',
  7: 't',
  '@': 'a',
  $: 's',
};

const lettersOf = (text: string): string => skeleton(text).replace(/[^\p{L}]/gu, '');
const anyOf = (words: readonly string[]): string => `(?:${words.map(lettersOf).filter(Boolean).join('|')})`;
const [TITLE, FILLER] = [anyOf(TITLES), anyOf(FILLERS)];

/** The name reads as nothing but titles of the staff and the site's own name. "Ann Staff" is a person. */
export function imitatesStaff(name: string, siteName: string): boolean {
  const title = `(?:${[TITLE, lettersOf(siteName)].filter(Boolean).join('|')})`;
  const imitation = new RegExp(`^${FILLER}{0,5}${title}(?:${title}|${FILLER}){0,5}$`, 'u');
  const unnumbered = name.replace(/(?<!\p{L})\d+(?!\p{L})|\d+$/gu, '');
  const respelled = (text: string): string =>
    text.replace(/[3457@$]/g, (digit) => DIGITS_FOR_LETTERS[digit] ?? digit);
  return [...new Set([name, unnumbered].flatMap((text) => [text, respelled(text), caseless(text)]))].some(
    (reading) => imitation.test(lettersOf(reading)),
  );
}

type Names = Partial<Record<'username' | 'fullName' | 'firstName' | 'lastName', string>>;

/** Apps show the first and last name too, and a member can give a full name that differs from them. */
export function requireNoImitation(
  { username, fullName, firstName, lastName }: Names,
  siteName: string,
): void {
  const shown = { username, fullName, firstName: `${firstName ?? ''} ${lastName ?? ''}` };
  for (const [field, name = ''] of Object.entries(shown)) {
    if (imitatesStaff(name, siteName))
      throw invalid(field, `This could be taken for ${siteName} or its staff. Choose another.`);
  }
}
