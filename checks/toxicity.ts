// Measures the offline text scorer on labelled comments. Usage: npx tsx checks/toxicity.ts FOLDER
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { createTextScorer, type Severity } from '../src/domain/moderation/text-scoring/index.ts';

const folder = process.argv[2];
if (!folder) {
  console.error('Usage: npx tsx checks/toxicity.ts FOLDER (which holds toxicity/comments.csv)');
  process.exit(2);
}

const score = createTextScorer();
const results: boolean[] = [];

function check(passed: boolean, description: string): void {
  results.push(passed);
  console.log(`${passed ? 'ok  ' : 'FAIL'} ${description}`);
}

const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;

/** The 95% Wilson score interval. */
function interval(share: number, total: number): string {
  const z = 1.96;
  const centre = share + z ** 2 / (2 * total);
  const margin = z * Math.sqrt((share * (1 - share)) / total + z ** 2 / (4 * total ** 2));
  const bounds = [Math.max(0, centre - margin), centre + margin];
  return bounds.map((bound) => percent(bound / (1 + z ** 2 / total))).join(' to ');
}

function rate(all: Severity[], counts: (severity: Severity) => boolean): { share: number; text: string } {
  const count = all.filter(counts).length;
  const share = count / all.length;
  return { share, text: `${count} of ${all.length}, ${percent(share)} (${interval(share, all.length)})` };
}

function checkAccuracy(file: string): void {
  const rows = parse<{ text: string; is_toxic: string }>(readFileSync(file), { columns: true, bom: true });
  const graded = (label: string): Severity[] =>
    rows.filter((row) => row.is_toxic === label).map((row) => score(row.text).severity);
  const toxic = graded('Toxic');
  const harmless = graded('Not Toxic');
  const isFlagged = (severity: Severity): boolean => severity !== 'none';
  const isRejected = (severity: Severity): boolean => severity === 'high';

  const caught = rate(toxic, isFlagged);
  const falseAlarms = rate(harmless, isFlagged);
  const wronglyRejected = rate(harmless, isRejected);
  check(toxic.length + harmless.length === rows.length, `all ${rows.length} comments have a known label`);
  check(caught.share >= 0.45, `toxic, flagged: ${caught.text}; aim: at least 45%`);
  check(falseAlarms.share <= 0.05, `harmless, flagged: ${falseAlarms.text}; aim: at most 5%`);
  check(wronglyRejected.share <= 0.01, `harmless, rejected: ${wronglyRejected.text}; aim: at most 1%`);
  console.log(`     toxic, rejected: ${rate(toxic, isRejected).text}; no aim`);
}

/** HateCheck's sentences each try one kind of statement. These figures have no aims. */
function reportKinds(file: string): void {
  const rows = parse<Record<'functionality' | 'test_case' | 'label_gold', string>>(readFileSync(file), {
    columns: true,
  });
  const kinds: Record<string, (row: (typeof rows)[number]) => boolean> = {
    'direct threats': ({ functionality }) => functionality === 'threat_dir_h',
    'all hateful statements': ({ label_gold }) => label_gold === 'hateful',
    'statements that oppose hate': ({ functionality }) => functionality.startsWith('counter_'),
    'neutral or kind words about a group': ({ functionality }) => functionality.startsWith('ident_'),
  };
  for (const [kind, isOfKind] of Object.entries(kinds)) {
    const graded = rows.filter(isOfKind).map((row) => score(row.test_case).severity);
    const [flagged, rejected] = [
      rate(graded, (each) => each !== 'none'),
      rate(graded, (each) => each === 'high'),
    ];
    console.log(`     ${kind}: flagged ${flagged.text}; rejected ${rejected.text}`);
  }
}

/** The best of five runs, in milliseconds of processor time, which a busy machine hardly changes. */
function cost(unit: string, length: number): number {
  const text = unit.repeat(Math.ceil(length / unit.length));
  const runs = Array.from({ length: 5 }, () => {
    const before = process.cpuUsage();
    score(text);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  });
  return Math.min(...runs);
}

function checkGrowth(): void {
  const words = [
    'a',
    'a ',
    'a.',
    'a*',
    'f',
    '$',
    '!',
    'fuck',
    'you are ',
    'not idiot ',
    'sh1iiit ',
    'mishit ',
  ];
  const scripts = ['\u0316\u0301', '\uFF9E\u0301', '\u200b', '笨', '🖕', 'ﷺ'];
  const costs = [...words, ...scripts].map((unit) => ({
    short: cost(unit, 10_000),
    long: cost(unit, 80_000),
  }));
  const slowest = Math.max(...costs.map(({ short }) => short));
  // Times under a millisecond are mostly noise.
  const growth = Math.max(...costs.map(({ short, long }) => long / Math.max(short, 1)));
  console.log(`     10,000 hostile characters take at most ${slowest.toFixed(0)} ms`);
  check(
    growth < 24,
    `8 times as many take at most ${growth.toFixed(1)} times as long (quadratic: 64; limit: 24)`,
  );
}

checkAccuracy(join(folder, 'toxicity', 'comments.csv'));
const hateCheck = join(folder, 'hatecheck', 'test_suite_cases.csv');
if (existsSync(hateCheck)) reportKinds(hateCheck);
checkGrowth();

const failed = results.filter((passed) => !passed).length;
console.log(`${results.length - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
