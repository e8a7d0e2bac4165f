import { z } from 'zod';
import { MINUTE } from '../../platform/clock.ts';
import {
  type Part,
  SECTIONS,
  type Section,
  SLICES,
  type SliceSize,
  sliceSizes,
} from '../../projections/blogs/sitemap-queries.ts';
import type { Platform } from '../../services.ts';

/** A part is planned short of its limit, since it may grow before it is fetched. */
const FULLNESS = 0.9;

/** Below this many pages a section is counted afresh for each request. */
const WORTH_REMEMBERING = 5000;
const REMEMBERED_MS = 10 * MINUTE;
const BYTES_PER_PART = 50;

export const HOME = 'home';

export const nameOf = ({ section, start, end }: Part): string => `${section}-${start}-${end}`;

const NAME = new RegExp(`^(${HOME}|(${SECTIONS.join('|')})-\\d{1,5}-\\d{1,5})$`);
const NOT_A_PART = 'This is not a part that the index gave.';

export const partName: z.ZodType<Part | typeof HOME> = z
  .string()
  .regex(NAME, NOT_A_PART)
  .transform((name) => {
    const [section, start, end] = name.split('-');
    return name === HOME ? HOME : { section: section as Section, start: Number(start), end: Number(end) };
  })
  .refine((part) => part === HOME || (part.start < part.end && part.end <= SLICES), NOT_A_PART);

/** The parts leave no slice out, so they also cover the pages that are written later. */
function pack(section: Section, sizes: readonly SliceSize[], mostPages: number): Part[] {
  const starts = sizes.length > 0 ? [0] : [];
  let filled = 0;
  for (const { slice, pages } of sizes) {
    if (filled > 0 && filled + pages > mostPages * FULLNESS) {
      starts.push(slice);
      filled = 0;
    }
    filled += pages;
  }
  return starts.map((start, index) => ({ section, start, end: starts[index + 1] ?? SLICES }));
}

/** Only ranges of numbers are remembered, never a page. */
export async function planParts(
  { db, cache }: Platform,
  section: Section,
  mostPages: number,
): Promise<Part[]> {
  const key = `sitemap ${section} ${mostPages}`;
  const remembered = await cache.get<Part[]>(key);
  if (remembered) return remembered;

  const sizes = await sliceSizes(db, section);
  const parts = pack(section, sizes, mostPages);
  if (sizes.reduce((sum, { pages }) => sum + pages, 0) >= WORTH_REMEMBERING)
    await cache.set(key, parts, { bytes: parts.length * BYTES_PER_PART, ttlMs: REMEMBERED_MS });
  return parts;
}
