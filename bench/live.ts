import { setTimeout as rest } from 'node:timers/promises';
import { HubConnectionBuilder, LogLevel } from '@microsoft/signalr';
import { percentile } from './load.ts';

const WARM_UP = 50;
const SAMPLES = 300;
const IDLE_MS = 20;

const summarized = (times) => ({
  p50: percentile(times.slice(WARM_UP), 0.5),
  p99: percentile(times.slice(WARM_UP), 0.99),
});

/** One request at a time to a server that does nothing: what it costs this machine to wake a process. */
export async function idleRoundTrip(url) {
  const times = [];
  while (times.length < WARM_UP + SAMPLES) {
    await rest(IDLE_MS);
    const started = performance.now();
    await (await fetch(url)).text();
    times.push(performance.now() - started);
  }
  return summarized(times);
}

/** From sending a like to its notification on the author's socket, one at a time on an idle service. */
export async function likeToSocket({ url }, nextPair) {
  const connections = new Map();
  let heard;
  async function listenAs({ id, token }) {
    if (connections.has(id)) return;
    const connection = new HubConnectionBuilder()
      .withUrl(`${url}/hubs/notification`, { accessTokenFactory: () => token })
      .configureLogging(LogLevel.None)
      .build();
    connection.on('ReceiveNotification', ({ type }) => void (type === 'PostLiked' && heard()));
    connections.set(id, connection);
    await connection.start();
  }

  const pairs = Array.from({ length: WARM_UP + SAMPLES }, nextPair);
  for (const { post } of pairs) await listenAs(post.author);
  const times = [];
  for (const { member, post } of pairs) {
    await rest(IDLE_MS);
    const started = performance.now();
    const arrival = new Promise((resolve) => {
      heard = () => resolve(performance.now() - started);
    });
    const headers = { authorization: `Bearer ${member.token}`, 'content-type': 'application/json' };
    const response = await fetch(`${url}/api/Post/${post.id}/reactions`, {
      method: 'POST',
      headers,
      body: '{"type":"Like"}',
    });
    if (response.status !== 201) throw new Error(`A like answered ${response.status}`);
    await response.text();
    times.push(await arrival);
  }
  await Promise.all([...connections.values()].map((connection) => connection.stop()));
  return summarized(times);
}
