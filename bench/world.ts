import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import pMap from 'p-map';
import { startKith } from '../src/app.ts';
import { friendsByMember } from '../src/cli/seed/seed.ts';
import { hashPassword, register } from '../src/commands/accounts/members.ts';
import { startSession } from '../src/commands/accounts/sessions.ts';
import { newCommand } from '../src/commands/engine/command.ts';
import { answerFriendRequest, sendFriendRequest } from '../src/commands/friendships/relationships.ts';
import { createPost } from '../src/commands/posts/posts.ts';
import { react } from '../src/commands/posts/reactions.ts';
import { completeNames } from '../src/domain/accounts/member.ts';
import { reactedUpTo } from '../src/jobs/engine/checkpoints.ts';
import { readSettings } from '../src/platform/settings.ts';
import { eventually } from '../test/support/eventually.ts';
import { scratchFolder, silentLogger } from '../test/support/postgres.ts';
import { startServer } from './processes.ts';

export const CAPTION =
  'Back from the night market with more peaches than one kitchen can use. Come by and take a few today.';

const RAISED = '1000000000';
export const LIMITS = {
  RATE_LIMIT_USER: RAISED,
  RATE_LIMIT_ANONYMOUS: RAISED,
  RATE_LIMIT_HUB: RAISED,
  MAX_HUB_CONNECTIONS: '100',
};

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
export const inBulk = (items, work) => pMap(items, work, { concurrency: 200 });

/** Members in a ring, each a friend of the nearest `friends` others. */
export function ring(size, friends) {
  const members = times(size, (index) => index);
  return {
    members,
    friendships: members.flatMap((member) =>
      times(friends / 2, (step) => [member, (member + step + 1) % size]),
    ),
  };
}

/** A service's data, made through its own commands, and the service itself as a process of its own. */
export class World {
  members = [];
  posts = [];
  #joined = 0;

  async create(env = {}) {
    this.env = { DATA_DIR: await scratchFolder(), POSTGRES_BIN: process.env.POSTGRES_BIN, ...LIMITS, ...env };
    this.passwordHash = await hashPassword('not a secret');
    await this.#open(['projector', 'worker']);
    return this;
  }

  async #open(roles) {
    const previous = this.kith;
    this.kith = await startKith({ settings: readSettings(this.env), logger: silentLogger, roles });
    this.services = this.kith.services;
    await previous?.stop();
  }

  as = ({ id }) => newCommand(this.services, id);

  join(count) {
    return inBulk(
      times(count, () => `member${this.#joined++}`),
      async (username) => {
        const identity = {
          email: `${username}@example.com`,
          username,
          ...completeNames({ fullName: `Member ${username}` }),
        };
        return { id: await register(newCommand(this.services, undefined), identity, this.passwordHash) };
      },
    );
  }

  async signIn(members) {
    await inBulk(members, async (member) => {
      member.token = (await startSession(this.as(member), member.id, {})).token;
    });
    return members;
  }

  async befriend(member, other) {
    const { friendshipId } = await sendFriendRequest(this.as(member), other.id);
    await answerFriendRequest(this.as(other), friendshipId, 'accept');
  }

  async write(author) {
    return {
      author,
      id: await createPost(this.as(author), { caption: CAPTION, visibility: 'Public', taggedUserIds: [] }),
    };
  }

  like = (member, { id }) => react(this.as(member), { kind: 'Post', id }, 'Like');

  /** The graph's members, with `postsEach` posts each, and one like on every post from a friend of its author. */
  async populate(graph, postsEach) {
    this.members = await this.signIn(await this.join(graph.members.length));
    const byNumber = new Map(graph.members.map((number, index) => [number, this.members[index]]));
    for (const [number, friends] of friendsByMember(graph))
      byNumber.get(number).friends = friends.map((each) => byNumber.get(each));
    await inBulk(graph.friendships, ([a, b]) => this.befriend(byNumber.get(a), byNumber.get(b)));
    this.posts = await inBulk(times(postsEach, () => this.members).flat(), (author) => this.write(author));
    await inBulk(this.posts, (post, index) =>
      this.like(post.author.friends[index % post.author.friends.length], post),
    );
    return this;
  }

  /** Waits for all the background work that has been caused so far. */
  settled() {
    const { store, core, db } = this.services;
    return eventually(async () => {
      const head = await store.head();
      const positions = [await reactedUpTo(db), ...(await core.refresh()).map(({ position }) => position)];
      if (positions.some((position) => position < head) || (await store.head()) !== head)
        throw new Error('Still busy');
    }, 600_000);
  }

  /** From here on this process only watches, and the built service does all the work. */
  async serve(nodeFlags = []) {
    await this.settled();
    await this.#open([]);
    await this.services.db.adHoc.query({ text: 'vacuum analyze', values: [] });
    const { DATA_DIR } = this.env;
    this.server = await startServer(
      [...nodeFlags, 'dist/cli/main.js', 'serve'],
      this.env,
      '/api/health',
      join(DATA_DIR, 'kith.log'),
    );
    const postgres = Number.parseInt(
      readFileSync(join(DATA_DIR, 'postgres/cluster/postmaster.pid'), 'utf8'),
      10,
    );
    return { url: this.server.url, pids: [this.server.pid, postgres], settled: () => this.settled() };
  }

  /** Leaves the built service alone with the database. */
  async stopWatching() {
    await this.kith?.stop();
    this.kith = undefined;
  }

  async stop() {
    await this.server?.stop();
    await this.stopWatching();
  }
}
