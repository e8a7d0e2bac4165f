import { expect } from 'chai';
import fc from 'fast-check';
import { Database, raw, sql } from '../../src/platform/postgres/database.ts';
import { Rows } from '../../src/projections/engine/rows.ts';
import { counter, definitionOf, integer, nullable, table, text } from '../../src/projections/engine/table.ts';
import { newDatabase, silentLogger } from '../support/postgres.ts';

const things = table({
  owner: 'none',
  name: 'things',
  description: 'Things.',
  columns: { id: integer, note: nullable(text), tag: nullable(text), a: counter, b: counter },
  key: ['id'],
});
const BLANK = { note: null, tag: null, a: 0, b: 0 };

const word = fc.constantFrom('x', `it's "y"`, null);
const amount = fc.integer({ min: -3, max: 3 });
const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
const change = fc.record({
  kind: fc.constantFrom('put', 'patch', 'increment', 'tally', 'remove', 'run'),
  id: fc.integer({ min: 1, max: 3 }),
  words: some({ note: word, tag: word }),
  amounts: some({ a: amount, b: amount }),
});

const add = (row, { a = 0, b = 0 }) => row && { ...row, a: row.a + a, b: row.b + b };

/** What each change does to its row, and how it is asked of `Rows`. */
const KINDS = {
  put: {
    model: (_row, { id, words, amounts }) => ({ id, ...BLANK, ...words, ...amounts }),
    real: (rows, { id, words, amounts }) => rows.put(things, { id, ...words, ...amounts }),
  },
  patch: {
    model: (row, { words, amounts }) => row && { ...row, note: 'patched', ...words, ...amounts },
    real: (rows, { id, words, amounts }) =>
      rows.patch(things, { id }, { note: 'patched', ...words, ...amounts }),
  },
  increment: {
    model: (row, { amounts }) => add(row, amounts),
    real: (rows, { id, amounts }) => rows.increment(things, { id }, amounts),
  },
  tally: {
    model: (row, { id, words, amounts }) => add(row ?? { id, ...BLANK, ...words }, amounts),
    real: (rows, { id, words, amounts }) => rows.tally(things, { id, ...words }, amounts),
  },
  remove: { model: () => undefined, real: (rows, { id }) => rows.remove(things, { id }) },
  run: {
    model: (row) => row && { ...row, a: row.b, b: row.a },
    real: (rows, { id }) => rows.run(sql`update things set a = b, b = a where id = ${id}`),
  },
};

describe('Rows', () => {
  let db;
  before(async () => {
    db = new Database(await newDatabase(), 1, silentLogger);
    await db.query(raw(definitionOf(things).join(';')));
  });
  after(() => db.stop());

  it('has the effect of making each change in turn', async () => {
    const property = fc.asyncProperty(fc.array(change, { maxLength: 40, size: 'max' }), async (changes) => {
      const model = [];
      const rows = new Rows();
      for (const each of changes) {
        model[each.id] = KINDS[each.kind].model(model[each.id], each);
        KINDS[each.kind].real(rows, each);
      }
      const statements = [
        sql`delete from things`,
        ...rows.toStatements(),
        sql`select * from things order by id`,
      ];
      const results = await db.transaction((tx) => Promise.all(statements.map((each) => tx.query(each))));
      expect(results.at(-1)).to.deep.equal(model.filter(Boolean));
    });
    await fc.assert(property, { seed: 3, numRuns: 300 });
  });

  it('needs one statement for any number of like changes', () => {
    const rows = new Rows();
    for (let index = 0; index < 1000; index++) rows.put(things, { id: index % 10, a: index });
    expect(rows.toStatements()).to.have.length(1);
  });
});
