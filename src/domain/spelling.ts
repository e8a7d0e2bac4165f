import unhomoglyph from 'unhomoglyph';
import { caseFold } from 'unicode-case-folding';

// When two spellings are one. Each function here joins more than the one before it.

const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
/** Normalising sorts the marks on a letter, in quadratic time, so piles of them are cut first. */
const PILED_MARKS = /([\p{M}\p{Grapheme_Extend}]{8})[\p{M}\p{Grapheme_Extend}]+/gu;
const ASCII = /^\p{ASCII}*$/u;

export const withoutPiledMarks = (text: string): string => text.replace(PILED_MARKS, '$1');

/**
 * Unicode's NFKC case folding: case, width, composition and invisible characters do not count.
 * The language is unknown, so the dotted and dotless i of Turkish are both the plain one.
 */
export function caseless(text: string): string {
  if (ASCII.test(text)) return text.toLowerCase();
  const visible = withoutPiledMarks(text.replace(INVISIBLE, ''));
  return caseFold(visible.normalize('NFKD'))
    .replace(/i\u0307|ı/g, 'i')
    .normalize('NFKC');
}

/** An international domain is the same in its own letters and in Punycode. */
export function canonicalEmail(email: string): string {
  const [, mailbox = email, domain = ''] = /^(.*@)([^@]*)$/s.exec(email) ?? [];
  return (
    caseless(mailbox) +
    (ASCII.test(domain)
      ? domain.toLowerCase()
      : (URL.parse(`http://${domain}`)?.hostname ?? caseless(domain)))
  );
}

/** Unicode's skeleton of confusable letters, less case and marks. Good only for comparing with another. */
export function skeleton(text: string): string {
  const lookAlike = (letters: string): string =>
    unhomoglyph(letters.normalize('NFKD').replace(/\p{M}/gu, ''));
  // Twice, since a capital and its small letter can resemble different things. "I" resembles "l", so "i" must too.
  return caseless(lookAlike(caseless(lookAlike(text)))).replaceAll('i', 'l');
}
