import { once } from 'node:events';
import { WebSocket } from 'ws';
import { grantRole } from '../src/commands/accounts/roles.ts';
import { newCommand } from '../src/commands/engine/command.ts';
import { eventually } from '../test/support/eventually.ts';
import { memoryMiB } from './processes.ts';
import { inBulk, World } from './world.ts';

const END = '\u001e';
const WARM_UP = 200;

/** Connects each of so many members to the notification hub, and sends them all an announcement. */
export async function sockets(count) {
  const world = await new World().create();
  const open = [];
  const heard = new Map();
  const pinging = setInterval(() => {
    for (const socket of open) socket.send(`{"type":6}${END}`);
  }, 30_000);
  try {
    const members = await world.signIn(await world.join(count));
    await grantRole(newCommand(world.services, undefined), { memberId: members[0].id, role: 'Admin' });
    const { url } = await world.serve();

    async function connect({ id, token }) {
      const socket = new WebSocket(`${url}/hubs/notification?access_token=${token}`);
      await once(socket, 'open');
      socket.send(`{"protocol":"json","version":1}${END}`);
      await once(socket, 'message');
      socket.on(
        'message',
        (text) => String(text).includes('SystemAnnouncement') && heard.set(id, (heard.get(id) ?? 0) + 1),
      );
      open.push(socket);
    }
    await inBulk(members.slice(0, WARM_UP), connect);
    const before = memoryMiB(world.server.pid, 'VmRSS');
    await inBulk(members.slice(WARM_UP), connect);
    const kilobytesEach = ((memoryMiB(world.server.pid, 'VmRSS') - before) * 1024) / (count - WARM_UP);

    const started = performance.now();
    const headers = { authorization: `Bearer ${members[0].token}`, 'content-type': 'application/json' };
    await fetch(`${url}/api/Announcement`, {
      method: 'POST',
      headers,
      body: '{"title":"News","message":"For everyone."}',
    });
    await eventually(() => heard.size === count || Promise.reject(new Error('Not all')), 120_000).catch(
      () => undefined,
    );
    const seconds = (performance.now() - started) / 1000;
    await world.settled();
    return { kilobytesEach, seconds, reachedOnce: [...heard.values()].filter((times) => times === 1).length };
  } finally {
    clearInterval(pinging);
    for (const socket of open) socket.terminate();
    await world.stop();
  }
}
