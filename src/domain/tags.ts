import twitterText from 'twitter-text';

/** What makes two spellings one tag: case and compatibility forms, such as full-width letters, do not count. */
export function canonicalTag(tag: string): string {
  return tag.normalize('NFKC').replace(/^#/, '').toLowerCase();
}

/** Each tag once, as first typed, without its `#`. */
export function hashtagsIn(text: string, limit: number): string[] {
  const firstSpellings = new Map<string, string>();
  for (const tag of twitterText.extractHashtags(text)) {
    if (!firstSpellings.has(canonicalTag(tag))) firstSpellings.set(canonicalTag(tag), tag);
  }
  return [...firstSpellings.values()].slice(0, limit);
}

/** Each mentioned username once, in lower case. */
export function mentionsIn(text: string, limit: number): string[] {
  const usernames = twitterText.extractMentions(text).map((username) => username.toLowerCase());
  return [...new Set(usernames)].slice(0, limit);
}
