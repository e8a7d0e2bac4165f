import { createHash, randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import type { UploadedFile } from '../../platform/media/uploads.ts';
import type { Picker } from './invention.ts';

/** From the top of the sky to the nearest hill. */
const PALETTES = [
  ['#f97362', '#fdd59a', '#fff4d6', '#c9667a', '#854b74', '#43305c'],
  ['#5fb0e6', '#dff3f7', '#fffbe0', '#8fc7ae', '#4a9a7c', '#1f5f52'],
  ['#1c2559', '#7a6bb0', '#fdf6dc', '#514a8c', '#33336b', '#191c42'],
  ['#f2b84b', '#fdeec2', '#ffffff', '#dd9257', '#b05f3c', '#68352b'],
  ['#9fb8cf', '#f7e3dc', '#fffaf0', '#8aa5b8', '#587d96', '#2c4c63'],
] as const;

const SKINS = ['#f6d3b8', '#e8b48c', '#c98d5f', '#9a6240', '#6b4430'];
const HAIR_COLOURS = ['#26201e', '#5a3825', '#a5532b', '#d9a94f', '#b9b9c2'];
const BACKDROPS = ['#bfe3dc', '#fbd9a5', '#cdd5f7', '#f8c9c9', '#d5e8b5', '#e5cdf0'];
const SHIRTS = ['#0f766e', '#c2410c', '#3b4bb0', '#9d2f5c', '#374151'];
/** What shows behind the head. */
const HAIRSTYLES = [
  '<circle cx="50" cy="39" r="22"/>',
  '<circle cx="50" cy="39" r="29"/>',
  '<rect x="25" y="17" width="50" height="60" rx="24"/>',
  '<circle cx="50" cy="40" r="23"/><circle cx="50" cy="14" r="9"/>',
];

const between = (pick: Picker, least: number, most: number): number =>
  pick(Array.from({ length: most - least + 1 }, (_, index) => least + index));

export function drawFace(pick: Picker): string {
  const [skin, hair] = [pick(SKINS), pick(HAIR_COLOURS)];
  return `<svg xmlns="http://www.w3.org/2000/svg" width="192" height="192" viewBox="0 0 100 100">
    <rect width="100" height="100" fill="${pick(BACKDROPS)}"/>
    <g fill="${hair}">${pick(HAIRSTYLES)}</g>
    <ellipse cx="50" cy="102" rx="34" ry="28" fill="${pick(SHIRTS)}"/>
    <g fill="${skin}"><rect x="43" y="60" width="14" height="20" rx="7"/><ellipse cx="50" cy="47" rx="19" ry="21"/></g>
    <path d="M29 44Q30 21 50 22T71 44Q${between(pick, 38, 62)} 24 29 44" fill="${hair}"/>
    <g fill="#26201e"><circle cx="43" cy="48" r="2"/><circle cx="57" cy="48" r="2"/></g>
    <path d="M44 57q6 ${between(pick, 4, 8)} 12 0" fill="none" stroke="#26201e" stroke-width="1.8" stroke-linecap="round"/>
  </svg>`;
}

export function drawLandscape(pick: Picker, width = 960, height = 540): string {
  const [sky, horizon, sun, ...hills] = pick(PALETTES);
  // Its top is cut off, so its sun stands lower.
  const isBanner = width > 2 * height;
  const ridges = hills.map((colour, depth) => {
    const level = (): number => 46 + depth * 11 + between(pick, -9, 7);
    const curves = [40, 80, 120, 160].map((x) => `S${x - 18} ${level()} ${x} ${level()}`);
    return `<path d="M0 90V${level()}${curves.join('')}V90z" fill="${colour}"/>`;
  });
  const birds = Array.from(
    { length: between(pick, 0, 4) },
    () => `<path d="M${between(pick, 20, 140)} ${between(pick, 10, 28)}q1.5 -1.5 3 0q1.5 -1.5 3 0"/>`,
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 160 90" preserveAspectRatio="xMidYMid slice">
    <linearGradient id="sky" x2="0" y2="0.6"><stop stop-color="${sky}"/><stop offset="1" stop-color="${horizon}"/></linearGradient>
    <rect width="160" height="90" fill="url(#sky)"/>
    <circle cx="${between(pick, 55, 105)}" cy="${between(pick, 22, 36) + (isBanner ? 12 : 0)}" r="${between(pick, 7, 12)}" fill="${sun}"/>
    <g fill="none" stroke="${hills[2]}" stroke-width="0.4">${birds.join('')}</g>
    ${ridges.join('')}
  </svg>`;
}

/** A drawing as a JPEG in `folder`, as if a member had uploaded it. */
export async function asUpload(drawing: string, folder: string): Promise<UploadedFile[]> {
  const bytes = await sharp(Buffer.from(drawing)).jpeg({ quality: 92 }).toBuffer();
  const path = join(folder, randomUUID());
  await writeFile(path, bytes);
  const sha256 = createHash('sha256').update(bytes).digest('hex');
  return [{ field: 'file', kind: 'image', contentType: 'image/jpeg', path, size: bytes.length, sha256 }];
}
