// Holds the finding of hashtags and mentions to twitter-text's conformance cases. Usage: npx tsx checks/tags.ts FOLDER
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parse } from 'yaml';
import { canonicalTag, hashtagsIn, mentionsIn } from '../src/domain/posts/tags.ts';

const folder = process.argv[2];
if (!folder) {
  console.error('Usage: npx tsx checks/tags.ts FOLDER (which holds twitter-text/extract.yml)');
  process.exit(2);
}

interface Case {
  readonly description: string;
  readonly text: string;
  readonly expected: (string | { hashtag?: string; screen_name?: string })[];
}

// Kith keeps each tag once, as first typed, and each username once, in lower case. It keeps no indices.
const hashtags = {
  find: hashtagsIn,
  keep: (tags: string[]): string[] =>
    tags.filter((tag, at) => tags.map(canonicalTag).indexOf(canonicalTag(tag)) === at),
};
const mentions = {
  find: mentionsIn,
  keep: (names: string[]): string[] => [...new Set(names.map((name) => name.toLowerCase()))],
};
const SECTIONS = {
  hashtags,
  hashtags_from_astral: hashtags,
  hashtags_with_indices: hashtags,
  mentions,
  mentions_with_indices: mentions,
};

const { tests } = parse(readFileSync(join(folder, 'twitter-text', 'extract.yml'), 'utf8'));
let passed = 0;
let failed = 0;
for (const [section, { find, keep }] of Object.entries(SECTIONS)) {
  for (const { description, text, expected } of tests[section] as Case[]) {
    const wanted = keep(
      expected.map((each) => (typeof each === 'string' ? each : String(each.hashtag ?? each.screen_name))),
    );
    const found = find(text, Infinity);
    if (isDeepStrictEqual(found, wanted)) passed++;
    else {
      failed++;
      console.log(`FAIL ${section}: ${description}: ${JSON.stringify({ text, wanted, found })}`);
    }
  }
}
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
