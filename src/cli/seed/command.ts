import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { Command } from 'commander';
import { errorMessage, OperatorError } from '../../platform/errors.ts';
import { hasMembers } from '../../projections/accounts/queries.ts';
import { parseInput } from '../../wire/input.ts';
import { newPassword } from '../../wire/passwords.ts';
import { countArgument, withKith } from '../run.ts';
import { type Graph, readEdgeList } from './edge-list.ts';
import { inventGraph, seededPick } from './invention.ts';
import { emailOf, friendsByMember, seed } from './seed.ts';
import { HOST } from './showcase.ts';

interface Options {
  readonly graph?: string;
  readonly members: number;
  readonly posts: number;
  readonly password?: string;
}

async function readGraph(path: string): Promise<Graph> {
  try {
    return readEdgeList(await readFile(path, 'utf8'));
  } catch (error) {
    throw new OperatorError(`Cannot read ${path}. ${errorMessage(error)}`);
  }
}

async function run(options: Options): Promise<void> {
  const pick = seededPick();
  const password = parseInput(
    newPassword,
    options.password ?? randomBytes(9).toString('base64url'),
    '--password',
  );
  const graph = options.graph
    ? await readGraph(options.graph)
    : inventGraph(Math.max(options.members, 2), pick);

  await withKith(['projector', 'worker'], async (services, signal) => {
    if (await hasMembers(services.db))
      throw new OperatorError('This service has members already. Only an empty one can be seeded.');
    await seed(
      services,
      { graph, posts: options.posts, password, pick, hasShowcase: !options.graph },
      signal,
    );
  });

  const [best, friends] = [...friendsByMember(graph)].reduce((a, b) => (b[1].length > a[1].length ? b : a));
  console.log(
    `Seeded ${graph.members.length} members, ${graph.friendships.length} friendships and ${options.posts} posts.`,
  );
  console.log(
    `Member N is userN@example.com. The best connected is ${emailOf(best)}, with ${friends.length} friends.`,
  );
  if (!options.graph) console.log(`${emailOf(HOST)} has the most to look at.`);
  console.log(`Password: ${password}`);
}

export const seedCommand: Command = new Command('seed')
  .option(
    '--graph <file>',
    'an edge list: two member numbers a line. With it there are only posts, reactions and comments',
  )
  .option('--members <count>', 'the size of the graph to make up, without --graph', countArgument, 100)
  .option('--posts <count>', 'how many posts to write', countArgument, 1000)
  .option('--password <text>', "every member's password (default: a random one, printed at the end)")
  .action(run);
