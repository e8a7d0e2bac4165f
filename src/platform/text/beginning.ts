import { splitGraphemes } from 'unicode-segmenter/grapheme';

/** Up to `most` characters as a reader sees them, so that none is cut in half. */
export function beginningOf(text: string, most: number): string {
  if (text.length <= most) return text;
  const characters: string[] = [];
  for (const character of splitGraphemes(text)) if (characters.push(character) === most) break;
  return characters.join('');
}
