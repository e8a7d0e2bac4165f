import twitterText from 'twitter-text';
import { caseless } from '../spelling.ts';

/** In code units. Anything longer stays plain text, since a database index could not hold it. */
const LONGEST_TAG = 200;

/** Anything with a scheme, or a host with a path. The `#` and `@` in it belong to the address. */
const ADDRESS = /(?::\/\/|[a-z\d]\.[a-z]{2,24}\/)[!-~]*/gi;

/** The `://` that is left tells the library that `#http://…` is no tag. */
const withoutAddresses = (text: string): string => text.replace(ADDRESS, ':// ');

/** The library's own search for addresses can take minutes on a long word. Its types omit the switch. */
const findHashtags: (text: string, options: { checkUrlOverlap: false }) => { hashtag: string }[] =
  twitterText.extractHashtagsWithIndices;

/** What makes two spellings one tag. It is shown too, so a Greek word gets back its final sigma. */
export function canonicalTag(tag: string): string {
  return caseless(tag)
    .replace(/^#/, '')
    .replace(/(?<=\p{L})σ(?!\p{L})/gu, 'ς');
}

/** Each tag once, as first typed, without its `#`. */
export function hashtagsIn(text: string, limit: number): string[] {
  const firstSpellings = new Map<string, string>();
  for (const { hashtag: tag } of findHashtags(withoutAddresses(text), { checkUrlOverlap: false })) {
    const canonical = canonicalTag(tag);
    if (canonical.length <= LONGEST_TAG && !firstSpellings.has(canonical)) firstSpellings.set(canonical, tag);
  }
  return [...firstSpellings.values()].slice(0, limit);
}

/** Each mentioned username once, in lower case. */
export function mentionsIn(text: string, limit: number): string[] {
  const prose = withoutAddresses(text);
  const usernames = twitterText
    .extractMentionsOrListsWithIndices(prose)
    // The library stops after 20 characters, which would turn a longer name into someone else's.
    .filter(({ indices: [, end] }) => !/\w/.test(prose.charAt(end)))
    .map(({ screenName }) => screenName.toLowerCase());
  return [...new Set(usernames)].slice(0, limit);
}
