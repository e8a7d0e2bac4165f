// Compares a new conversation with one of 100,000 messages: node --import tsx/esm bench/chat-history.ts
import { conversationUrl, tell } from '../test/support/chat.ts';
import { dataOf } from '../test/support/client.ts';
import { cleanUp } from '../test/support/postgres.ts';
import { TestService } from '../test/support/service.ts';

const HISTORY = 100_000;
const ROUNDS = 200;

const service = await new TestService().create();

/** A conversation with one message in it, and the calls to time there. */
async function conversation() {
  const [sender, reader] = await service.members('sender', 'reader');
  const { id, conversationId } = await tell(sender, reader);
  const calls = {
    send: () => tell(sender, reader),
    'unread count': () => dataOf(reader.get('/api/Chat/unread-count')),
    'conversation list': () => dataOf(reader.get('/api/Chat/conversations')),
    'newest 50': () => dataOf(reader.get(`${conversationUrl(conversationId)}/messages`)),
    'catch up': async () => {
      const { changedSince } = (await reader.get('/api/Chat/changes')).body.pagination;
      await dataOf(reader.get(`/api/Chat/changes?changedSince=${changedSince}`));
    },
  };
  return { firstId: id, conversationId, senderId: sender.id, calls };
}

async function fill({ firstId, conversationId, senderId }) {
  await service.sql(
    `insert into messages (id, conversation_id, sender_id, created_at, ordinal, changed_ordinal, sequence, sender_sequence, type, content, media_ids)
    select gen_random_uuid(), conversation_id, sender_id, created_at, ordinal, changed_ordinal, n, n, type, content, media_ids
    from messages, generate_series(2, $2) n where id = $1`,
    [firstId, HISTORY],
  );
  await service.sql('update conversations set last_sequence = $2 where id = $1', [conversationId, HISTORY]);
  await service.sql(
    'update conversation_seats set sent_count = $3, last_sent_sequence = $3 where conversation_id = $1 and member_id = $2',
    [conversationId, senderId, HISTORY],
  );
}

async function elapsed(call) {
  const started = performance.now();
  await call();
  return performance.now() - started;
}

const median = (times) => Number(times.toSorted((a, b) => a - b)[times.length >> 1].toFixed(1));

try {
  const [short, long] = [await conversation(), await conversation()];
  await fill(long);
  const medians = {};
  for (const name of Object.keys(short.calls)) {
    const times = { short: [], long: [] };
    for (let round = 0; round < ROUNDS; round++) {
      times.short.push(await elapsed(short.calls[name]));
      times.long.push(await elapsed(long.calls[name]));
    }
    medians[name] = { 'new (ms)': median(times.short), 'long (ms)': median(times.long) };
  }
  console.table(medians);
  console.log('In the long one:', await long.calls['unread count']());
} finally {
  await service.destroy();
  await cleanUp();
}
