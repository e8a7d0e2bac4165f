import { readFile } from 'node:fs/promises';
import { expect } from 'chai';
import { DICTIONARY_FILE, dictionary } from '../../scripts/generate/dictionary.ts';
import { versionOf } from '../../src/projections/engine/layout.ts';
import { integer, table } from '../../src/projections/engine/table.ts';
import { friendshipsProjection } from '../../src/projections/friendships/projection.ts';

describe('the dictionary', () => {
  it('is the one that "npm run generate" would write', async () => {
    expect(await readFile(DICTIONARY_FILE, 'utf8')).to.equal(dictionary());
  });

  it('can be reworded without a rebuild', () => {
    const tables = friendshipsProjection.tables.map((each) => ({
      ...each,
      description: 'Other words.',
      notes: { ordinal: 'More.' },
    }));
    expect(versionOf({ ...friendshipsProjection, tables })).to.equal(versionOf(friendshipsProjection));
  });

  it('has no note on a column that has gone', () => {
    const things = {
      name: 'things',
      description: 'Things.',
      columns: { id: integer },
      key: ['id'],
      owner: 'none',
    };
    expect(() => table({ ...things, notes: { size: 'In bytes.' } })).to.throw('note on size');
  });
});
