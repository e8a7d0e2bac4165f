import { expect } from 'chai';
import { decode } from '../../src/eventstore/codec.ts';
import { DAY } from '../../src/platform/clock.ts';
import { befriend, block, idsOf, like, write } from '../support/actions.ts';
import { calls, callsLikeGemini, chunk, reasons, says, startModel } from '../support/assistant.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { marker, PASSWORD, useService } from '../support/service.ts';

const CONVERSATIONS = '/api/ai-agent/conversations';
const NEVER = new Promise(() => {});

const eventsIn = (text) =>
  [...text.matchAll(/event: (\w+)\ndata: (.*)\n\n/g)].map(([, name, data]) => [name, JSON.parse(data)]);

describe('the assistant', () => {
  let model;
  const service = useService(async () => {
    model = await startModel();
    return { AI_BASE_URL: model.url, AI_MODEL: 'small', AI_API_KEY: 'our-key' };
  });
  let ann;
  let path;
  let conversationId;

  beforeEach(async () => {
    Object.assign(model, { turns: [], requests: [] });
    ann = await service.member('ann');
    conversationId = (await dataOf(ann.post(CONVERSATIONS))).id;
    path = `${CONVERSATIONS}/${conversationId}`;
  });
  afterEach(() => service.services.overrideSettings({}));
  after(() => model.stop());

  function ask(content, ...turns) {
    model.turns.push(...turns);
    return ann.post(`${path}/messages`, { content });
  }
  const streamed = async (headers) =>
    eventsIn((await ann.post(`${path}/messages/stream`, { content: 'Hi' }, headers)).bytes.toString());
  const stored = async () =>
    (await dataOf(ann.get(`${path}/messages?sortOrder=asc`))).map(({ content }) => content);
  const remaining = async () => (await dataOf(ann.get('/api/ai-agent/status'))).remaining;
  const toolResults = () =>
    model.requests
      .at(-1)
      .messages.filter(({ role }) => role === 'tool')
      .map(({ content }) => JSON.parse(content));
  async function logged() {
    const { store, vault } = service.services;
    const events = await decode(await store.readStream(`assistant-${conversationId}`), vault.keys);
    return JSON.stringify(events.map(({ data }) => data));
  }
  async function openStream(signal) {
    const response = await fetch(`${service.url}${path}/messages/stream`, {
      method: 'POST',
      headers: { authorization: `Bearer ${ann.token}` },
      body: JSON.stringify({ content: 'Hi' }),
      signal,
    });
    expect(response.headers.get('content-type')).to.equal('text/event-stream');
    return response.body.pipeThrough(new TextDecoderStream()).values();
  }

  it('names a conversation by the first 80 characters of its first question, each of them whole', async () => {
    const family = '👨‍👩‍👧‍👦';
    await dataOf(ask(`\n ${family.repeat(81)}`, says('A crowd.')));
    expect((await dataOf(ann.get(path))).title).to.equal(family.repeat(80));
  });

  it('answers, stores the conversation and reminds the model of it', async () => {
    expect(await dataOf(ask('One?', says('Un', 'o\0')))).to.include({ role: 'assistant', content: 'Uno' });
    await dataOf(ask('Two?', says('Due')));
    const { messages, ...request } = model.requests[1];
    expect(request).to.nested.include({
      path: '/v1/chat/completions',
      model: 'small',
      'headers.authorization': 'Bearer our-key',
    });
    expect(messages.slice(1).map(({ content }) => content)).to.deep.equal(['One?', 'Uno', 'Two?']);
    expect(await stored()).to.deep.equal(['One?', 'Uno', 'Two?', 'Due']);
    expect((await dataOf(ann.get(CONVERSATIONS)))[0]).to.include({ title: 'One?', messagesCount: 4 });
    expect((await dataOf(ann.put(path, { title: ' Counting ' }))).title).to.equal('Counting');
  });

  it('streams the beginning of an answer before its end exists', async () => {
    let finish;
    model.turns.push(says('Line\n\none', new Promise((resolve) => (finish = resolve)), ' and two'));
    const pieces = await openStream();
    expect(eventsIn((await pieces.next()).value)).to.deep.equal([['delta', { text: 'Line\n\none' }]]);
    finish();
    let rest = '';
    for await (const piece of pieces) rest += piece;
    const [delta, [name, message]] = eventsIn(rest);
    expect([delta, name, message.content]).to.deep.equal([
      ['delta', { text: ' and two' }],
      'done',
      'Line\n\none and two',
    ]);
  });

  it('hangs up on the model when the member leaves, and counts the question', async () => {
    const leaving = new AbortController();
    model.turns.push(says('So', NEVER));
    await (await openStream(leaving.signal)).next();
    leaving.abort();
    await eventually(() => expect(model.requests[0].isClosed).to.equal(true));
    expect([await stored(), await remaining()]).to.deep.equal([[], 49]);
  });

  it('answers a repeated request from what it stored', async () => {
    model.turns.push(says('Hello'));
    const first = await streamed({ 'idempotency-key': 'once' });
    expect(await streamed({ 'idempotency-key': 'once' })).to.deep.equal(first);
    expect([model.requests.length, await stored(), await remaining()]).to.deep.equal([
      1,
      ['Hi', 'Hello'],
      49,
    ]);
  });

  it('reads only what the member may see, and stores none of it', async () => {
    const [bob, cat, dan] = await service.members('bob', 'cat', 'dan');
    const query = marker();
    await Promise.all([befriend(ann, bob), block(dan, ann)]);
    const [shared] = await Promise.all([
      write(bob, `${query} for friends`, { visibility: 'Friends' }),
      write(bob, `${query} for me`, { visibility: 'OnlyMe' }),
      write(cat, `${query} for other friends`, { visibility: 'Friends' }),
      write(dan, `${query} from behind a block`),
    ]);
    const own = await write(ann);
    await like(bob, own);
    await service.settled();

    const looks = calls(
      ['search_posts', { query }],
      ['read_feed'],
      ['read_notifications', { unreadOnly: true }],
      ['search_people', { query: dan.username }],
      ['search_blogs', { query }],
    );
    const { toolsUsed } = await dataOf(ask('News?', looks, says('Some.')));
    const [posts, feed, notifications, people, blogs] = toolResults().map(({ results }) => results);
    expect([idsOf(posts), idsOf(feed), blogs]).to.deep.equal([[shared.id], [own.id, shared.id], []]);
    expect(notifications.map(({ message }) => message)).to.include('bob Test reacted to your post.');
    expect(people.map(({ username }) => username)).not.to.include(dan.username);
    expect(toolsUsed).to.have.length(5);
    expect(await logged())
      .to.include('Some.')
      .and.not.include(query);
  });

  it('tells the model of its mistakes, and bounds its use of tools', async () => {
    const mistakes = calls(['delete_post'], ['search_posts', '{"query'], ['search_posts', { query: 'a\0' }]);
    expect((await dataOf(ask('Try', mistakes, says('Sorry.')))).toolsUsed).to.deep.equal([]);
    expect(toolResults().map(Object.keys)).to.deep.equal([['error'], ['error'], ['error']]);

    model.requests = [];
    expect(await statusOf(ask('Loop', ...Array(9).fill(calls(['read_feed']))))).to.equal(503);
    expect(model.requests.map(({ tool_choice }) => tool_choice)).to.deep.equal([...Array(4), 'none']);
  });

  it('gives back what an endpoint wants back, and tells calls with one index apart', async () => {
    const gemini = callsLikeGemini(['read_feed'], ['search_posts', { query: 'roses' }]);
    const deepSeek = [...reasons('Let me ', 'look.'), ...calls(['read_notifications'])];
    const answer = await dataOf(ask('News?', gemini, deepSeek, [...reasons('Nothing.'), ...says('None.')]));
    expect(answer).to.deep.include({
      content: 'None.',
      toolsUsed: ['read_feed', 'search_posts', 'read_notifications'],
    });
  });

  it('neither stores nor charges for an answer that was cut short', async () => {
    for (const reason of ['length', 'content_filter']) {
      const { status, error } = await ask('Hi', [chunk({ content: 'It is safe to' }), chunk({}, reason)]);
      expect([status, error.message]).to.deep.equal([
        503,
        `The assistant's endpoint cut its answer short (${reason}).`,
      ]);
    }
    expect(await statusOf(ask('Hi', calls(['read_feed']), 500))).to.equal(503);
    expect([await stored(), await remaining()]).to.deep.equal([[], 50]);
  });

  it('makes nothing up when the endpoint fails, breaks off or stalls', async () => {
    const { status, error } = await ask('Private words', 401);
    expect([status, error.message]).to.deep.equal([503, "The assistant's endpoint answered 401."]);
    expect(await statusOf(ask('Hi', says()))).to.equal(503);
    expect(await remaining()).to.equal(50);

    model.turns.push(says('Half').slice(0, -1));
    const [, [name, problem]] = await streamed();
    expect([name, problem.message]).to.deep.equal([
      'error',
      "The assistant's endpoint broke off its answer.",
    ]);

    service.services.overrideSettings({ AI_TIMEOUT_SECONDS: 0.2 });
    expect((await ask('Hi', says('Well', NEVER))).error.message).to.include('in time');
    expect([await stored(), await remaining()]).to.deep.equal([[], 50]);
    expect(JSON.stringify(service.logs)).not.to.include('Private words');
  });

  it('holds a member to a daily quota, however many ask at once', async () => {
    service.services.overrideSettings({ AI_MESSAGES_PER_DAY: 2 });
    const statuses = await Promise.all([1, 2, 3, 4].map(() => statusOf(ask('Hi', says('Hello')))));
    expect([statuses.sort(), model.requests.length]).to.deep.equal([[201, 201, 429, 429], 2]);
    service.clock.advance(DAY);
    expect(await statusOf(ask('Hi'))).to.equal(201);
  });

  it('names the setting that it lacks, and uses no variable of the client library', async () => {
    Object.assign(process.env, {
      OPENAI_API_KEY: 'theirs',
      OPENAI_ORG_ID: 'theirs',
      OPENAI_CUSTOM_HEADERS: 'x-key: theirs',
    });
    service.services.overrideSettings({ AI_API_KEY: undefined });
    await dataOf(ask('Hi', says('Hello'))).finally(() => {
      for (const name of ['API_KEY', 'ORG_ID', 'CUSTOM_HEADERS']) delete process.env[`OPENAI_${name}`];
    });
    expect(JSON.stringify(model.requests[0].headers)).not.to.match(/theirs|authorization/);

    service.services.overrideSettings({ AI_MODEL: undefined });
    for (const address of [CONVERSATIONS, `${path}/messages`, `${path}/messages/stream`]) {
      const { status, error } = await ann.post(address, { content: 'Hi', title: 'Hi' });
      expect([status, error.message]).to.deep.equal([503, 'The assistant is not set up: it needs AI_MODEL.']);
    }
    expect(await stored()).to.deep.equal(['Hi', 'Hello']);
  });

  it('shows a conversation to nobody else, not even an admin', async () => {
    const admin = await service.staff();
    const attempts = [
      admin.get(path),
      admin.get(`${path}/messages`),
      admin.post(`${path}/messages/stream`, { content: 'Hi' }),
      admin.put(path, { title: 'Mine' }),
      admin.delete(path),
    ];
    expect(await Promise.all(attempts.map(statusOf))).to.deep.equal([404, 404, 404, 404, 404]);
    expect(await dataOf(admin.get(CONVERSATIONS))).to.deep.equal([]);
  });

  for (const [when, act] of [
    ['it is deleted', () => ann.delete(path)],
    ['the account is closed', () => ann.post('/api/Authentication/close-account', { password: PASSWORD })],
  ]) {
    it(`erases a conversation when ${when}`, async () => {
      const word = marker();
      await dataOf(ann.put(path, { title: word }));
      await dataOf(ask(word, says(word)));
      expect(await logged()).to.include(word);
      await dataOf(act());
      await service.settled();
      expect(await logged()).not.to.include(word);
      for (const table of ['assistant_conversations', 'assistant_exchanges'])
        expect(
          await service.sql(`select from kith_read.${table} where member_id = $1`, [ann.id]),
        ).to.deep.equal([]);
    });
  }
});
