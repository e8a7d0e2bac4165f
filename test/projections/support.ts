import { expect } from 'chai';
import { table, text, uuid } from '../../src/projections/engine/table.ts';
import { befriend, comment, like, write } from '../support/actions.ts';
import { runCli } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';

export const STORES = [
  ['Postgres', false],
  ['EventStoreDB', true],
];

export const captions = table({
  owner: 'none',
  name: 'test_captions',
  description: 'Captions.',
  columns: { id: uuid, caption: text },
  key: ['id'],
  indexes: ['(caption)'],
});

/** A trailing group that keeps what `keep` makes of each caption. */
export function captionGroup(keep = (caption) => caption, version = 1) {
  const on = {
    PostCreated: ({ data }, rows) =>
      rows.put(captions, { id: data.postId, caption: keep(data.caption ?? '') }),
    PostDeleted: ({ data }, rows) => rows.remove(captions, { id: data.postId }),
  };
  return { name: 'captions', projections: [{ name: 'captions', version, tables: [captions], on: [on] }] };
}

/** Two friends and a post that one has liked and commented on. */
export async function littleWorld(kith) {
  const [author, friend] = await kith.members('author', 'friend');
  await befriend(author, friend);
  const post = await write(author, 'The original #words');
  await like(friend, post);
  await comment(friend, post);
  await kith.settled();
  return { author, friend, post };
}

/** Changes when a table is replaced. */
export async function identityOf(kith, name) {
  return (await kith.sql('select to_regclass($1)::oid as id', [name]))[0].id;
}

export const leftovers = (kith) =>
  kith.sql(`select nspname from pg_namespace where nspname ~ '^kith_(shadow|scratch)'`);

export const health = (kith) => kith.anonymous.get('/api/health');

export const untilHealthy = (kith) =>
  eventually(async () => expect((await health(kith)).data?.status).to.equal('Healthy'));

export const kithProjections = (kith, ...args) => runCli(['projections', ...args], { env: kith.env });
