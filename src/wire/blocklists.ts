import { z } from 'zod';
import { addressRange, domain } from '../platform/settings.ts';

const MOST_ENTRIES = 2000;

/** An array, or text as the environment takes it. */
function listOf(entry: z.ZodType<string, string>): z.ZodType<string[]> {
  const split = (given: unknown): unknown[] =>
    typeof given === 'string' ? given.split(/[\s,;]+/).filter(Boolean) : [given];
  return z.preprocess(
    (given) => (Array.isArray(given) || typeof given === 'string' ? [given].flat().flatMap(split) : given),
    z
      .array(entry, 'This must be a list.')
      .max(MOST_ENTRIES, `The limit is ${MOST_ENTRIES} entries.`)
      .transform((all) => [...new Set(all)]),
  );
}

export const domains: z.ZodType<string[]> = listOf(domain);
export const addressRanges: z.ZodType<string[]> = listOf(addressRange);
