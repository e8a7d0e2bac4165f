import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { conversationUrl, MESSAGES } from '../support/chat.ts';
import { dataOf } from '../support/client.ts';

const GIVE_UP_MS = 120_000;

const sorted = (texts) => texts.toSorted();

async function allPages(member, address, itemsOf = (data) => data) {
  const items = [];
  for (let page = 1; ; page++) {
    const more = itemsOf(await dataOf(member.get(`${address}limit=100&pageSize=100&page=${page}`)));
    items.push(...more);
    if (more.length < 100) return items;
  }
}

/** Members who post, comment, like, chat and read without rest, and a ledger of what they were told is done. */
export class Load {
  posts = [];
  messages = [];
  counts = { writes: 0, retried: 0, reads: 0, slowest503Ms: 0 };
  #isRunning = true;
  #loops;
  #failure;

  /** `diceFor(index)` gives each member a source of whole numbers below a limit. */
  constructor(members, diceFor) {
    this.members = members;
    this.#loops = members.map((member, index) =>
      this.#keepBusy(member, diceFor(index)).catch((error) => {
        this.#failure ??= error;
      }),
    );
  }

  expectNoFailure() {
    if (this.#failure) throw this.#failure;
  }

  async stop() {
    this.#isRunning = false;
    await Promise.all(this.#loops);
  }

  /** All that was answered is there once, with one notification, and nothing else is. */
  async expectKept() {
    for (const member of this.members) {
      const own = this.posts.filter(({ author }) => author === member);
      await this.#expectPosts(member, own);
      await this.#expectNotifications(member, own);
    }
    for (const id of new Set(this.messages.map(({ conversationId }) => conversationId))) {
      const sent = this.messages.filter(({ conversationId }) => conversationId === id);
      const kept = await allPages(sent[0].sender, `${conversationUrl(id)}/messages?`);
      const lines = (messages) =>
        sorted(messages.map((each) => `${each.sequence} ${each.id} ${each.content}`));
      expect(lines(kept), 'messages').to.deep.equal(lines(sent));
    }
  }

  async #expectPosts(member, own) {
    const kept = await allPages(member, `/api/Post/users/${member.id}/posts?`);
    const found = kept.map(
      (post) => `${post.id} ${post.caption} ${post.commentsCount} ${post.reactions.like}`,
    );
    const answered = own.map(
      (post) => `${post.id} ${post.caption} ${post.commentIds.length} ${post.fans.size}`,
    );
    expect(sorted(found), 'posts, with their counts').to.deep.equal(sorted(answered));
    for (const { id, commentIds } of own.filter((post) => post.commentIds.length > 0)) {
      const comments = await allPages(member, `/api/Comment/post/${id}?`);
      expect(sorted(comments.map((each) => each.id)), 'comments').to.deep.equal(sorted(commentIds));
    }
  }

  async #expectNotifications(member, own) {
    const received = this.messages.filter(({ to }) => to === member).sort((a, b) => a.sequence - b.sequence);
    const latest = new Map(received.map(({ conversationId, id }) => [conversationId, id]));
    const due = {
      PostCommented: ['commentId', own.flatMap(({ commentIds }) => commentIds)],
      PostLiked: ['postId', own.flatMap(({ id, fans }) => [...fans].map(() => id))],
      DirectMessage: ['messageId', [...latest.values()]],
    };
    for (const [type, [field, ids]] of Object.entries(due)) {
      const told = await allPages(member, `/api/notification/paged?type=${type}&`, ({ items }) => items);
      const about = told.map(({ actionData }) => JSON.parse(actionData));
      expect(
        sorted(about.filter(({ kind }) => kind !== 'subscribedComment').map((each) => each[field])),
        type,
      ).to.deep.equal(sorted(ids));
    }
  }

  async #keepBusy(member, dice) {
    const others = this.members.filter((other) => other !== member);
    while (this.#isRunning) {
      const [kind, choice, rest] = [dice(6), dice(1000), dice(60)];
      const recent = this.posts.slice(-12).filter(({ author }) => author !== member);
      const post = recent[choice % recent.length];
      if (kind === 0 || !post) await this.#post(member);
      else if (kind === 1) await this.#comment(member, post);
      else if (kind === 2) await this.#like(member, post);
      else if (kind === 3) await this.#message(member, others[choice % others.length]);
      else
        await this.#read(
          member,
          kind === 4 ? `/api/Post/${post.id}` : `/api/Post/feed/home?userId=${member.id}`,
        );
      await sleep(rest);
    }
  }

  async #post(author) {
    const caption = randomUUID();
    const { id } = await this.#write(author, `/api/Post/users/${author.id}`, { caption });
    this.posts.push({ id, author, caption, commentIds: [], fans: new Set() });
  }

  async #comment(member, post) {
    const { id } = await this.#write(member, '/api/Comment', { postId: post.id, content: 'Nice' });
    post.commentIds.push(id);
  }

  async #like(member, post) {
    await this.#write(member, `/api/Post/${post.id}/reactions`, { type: 'Like' });
    post.fans.add(member);
  }

  async #message(sender, to) {
    const content = randomUUID();
    const message = await this.#write(sender, MESSAGES, { recipientId: to.id, content });
    this.messages.push({ ...message, content, sender, to });
  }

  async #read(member, address) {
    await this.#untilAnswered(() => member.get(address));
    this.counts.reads++;
  }

  async #write(member, address, body) {
    const headers = { 'idempotency-key': randomUUID() };
    const send = () => this.#untilAnswered(() => member.post(address, body, headers));
    const { data, tries } = await send();
    // Few faults fall between a write and its answer, so some answers are also treated as lost.
    if (this.counts.writes % 10 === 0) expect((await send()).data, 'a repeated answer').to.deep.equal(data);
    this.counts.writes++;
    if (tries > 1) this.counts.retried++;
    return data;
  }

  /** A broken connection or a 503 is tried again. Any other failure fails the check. */
  async #untilAnswered(call) {
    const deadline = performance.now() + GIVE_UP_MS;
    for (let tries = 1; performance.now() < deadline; tries++) {
      const started = performance.now();
      const answer = await call().catch((error) => {
        if (!(error instanceof TypeError && error.cause)) throw error;
      });
      if (answer && answer.status !== 503) return { data: await dataOf(answer), tries };
      if (answer) {
        this.counts.slowest503Ms = Math.max(
          this.counts.slowest503Ms,
          Math.round(performance.now() - started),
        );
      }
      await sleep(100);
    }
    throw new Error('The service did not recover.');
  }
}
