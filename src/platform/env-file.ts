import { existsSync, readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { distance } from 'fastest-levenshtein';
import { errorMessage, OperatorError } from './errors.ts';
import { type Environment, SETTING_NAMES } from './settings.ts';

// Node's parser and dotenv both cut a value at "#", and both pass over a line that they cannot read.
// So the file is split into entries here, and the parser is left to unquote.

const QUOTED = /"[^"]*"|'[^']*'|`[^`]*`/.source;
const ENTRY = new RegExp(
  `^[^\\S\\n]*(?:(?:export\\s+)?(?<name>[\\w.-]+)[^\\S\\n]*=(?:[^\\S\\n]*(?<quoted>${QUOTED})[^\\S\\n]*(?:#.*)?|(?<bare>.*))|#.*|(?<rest>.*))$`,
  'gm',
);
/** In "casino, #crypto" the mark begins an item of a list, not a comment. */
const COMMENT = /\s+#(?:\s.*)?$|(?<=[^\s,;，；、،؛])\s+#.*$/;

export function parseEnvFile(text: string): Record<string, string> {
  const content = text.replace(/\r\n?/g, '\n');
  const values: Record<string, string> = {};
  for (const { groups: { name, quoted, bare, rest } = {}, index } of content.matchAll(ENTRY)) {
    const fault = faultOf(bare, rest);
    // The line itself may hold a secret.
    if (fault)
      throw new OperatorError(`Line ${content.slice(0, index).split('\n').length} of .env ${fault}.`);
    if (name) values[name] = quoted ? unquote(quoted) : (bare ?? '').replace(COMMENT, '').trim();
  }
  return values;
}

function faultOf(bare = '', rest = ''): string | undefined {
  if (rest.trim()) return 'is neither NAME=value nor a comment';
  if (/^\s*[“”‘’„]/.test(bare)) return 'has curly quotes. Use " or none';
  // A sender's name may be quoted, with the address after it.
  return /^\s*(["'`])(?!.*\1)/.test(bare) ? 'opens a quote that is never closed' : undefined;
}

const unquote = (quoted: string): string => (parseEnv(`VALUE=${quoted}`) as Environment).VALUE ?? '';

const lettersOf = (name: string): string => name.toUpperCase().replace(/[^A-Z0-9]/g, '');
const sorted = (letters: string): string => [...letters].sort().join('');

function isNearMiss(given: string, known: string): boolean {
  const slips = distance(given, known);
  return slips <= (known.length < 8 ? 1 : 2) || (slips === 2 && sorted(given) === sorted(known));
}

/** A sentence for each name that is not a setting, but nearly. */
export function nearMisses(environment: Environment): string[] {
  return Object.keys(environment).flatMap((name) => {
    if (SETTING_NAMES.includes(name)) return [];
    const slipsTo = (known: string): number => distance(lettersOf(name), lettersOf(known));
    const [meant] = SETTING_NAMES.filter((known) => isNearMiss(lettersOf(name), lettersOf(known))).sort(
      (one, other) => slipsTo(one) - slipsTo(other),
    );
    return meant ? [`${name} is not a setting. Did you mean ${meant}?`] : [];
  });
}

function readText(path: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    throw new OperatorError(`.env could not be read. It must be a file in UTF-8. ${errorMessage(error)}`);
  }
}

export function readEnvFile(path: string): Environment {
  const values = existsSync(path) ? parseEnvFile(readText(path)) : {};
  const misses = nearMisses(values);
  if (misses.length > 0) throw new OperatorError(`In .env:\n  ${misses.join('\n  ')}`);
  return values;
}
