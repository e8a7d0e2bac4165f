import { noteOn } from '../../src/projections/engine/dictionary.ts';
import type { Table } from '../../src/projections/engine/table.ts';
import { allTables } from '../../src/projections/index.ts';

export const DICTIONARY_FILE = new URL('../../docs/analysts/dictionary.md', import.meta.url);

const INTRODUCTION = `# Dictionary

Every table of a [snapshot](snapshots.md), which holds the same words as SQL comments. \`npm run generate\` writes this
page from the declarations in \`src/projections\`.

The key is in bold, and a type marked \`?\` may be null. In a snapshot, every column that would hold a name, an address or
what a member wrote is empty or null.`;

function section(table: Table): string {
  const rows = Object.entries(table.columns).map(([name, { type, nullable }]) => {
    const shown = table.key.includes(name) ? `**\`${name}\`**` : `\`${name}\``;
    return `| ${shown} | ${type}${nullable ? '?' : ''} | ${noteOn(table, name) ?? ''} |`;
  });
  return [
    `## ${table.name}`,
    '',
    table.description,
    '',
    '| Column | Type | Note |',
    '|---|---|---|',
    ...rows,
  ].join('\n');
}

export function dictionary(): string {
  const tables = allTables.toSorted((one, other) => (one.name < other.name ? -1 : 1));
  return `${[INTRODUCTION, ...tables.map(section)].join('\n\n')}\n`;
}
