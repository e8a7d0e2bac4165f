import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect } from 'chai';
import { newVapidKey } from '../../src/platform/push/browser.ts';
import { eventually } from './eventually.ts';
import { scratchFolder } from './postgres.ts';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Starts a real Redis on loopback. `env` holds the settings that nodes must share to use it. */
export async function startRedis() {
  const [port, cwd] = await Promise.all([freePort(), scratchFolder()]);
  let server, closed;
  const kill = () => server.kill('SIGKILL');

  async function start() {
    server = spawn('redis-server', ['--bind', '127.0.0.1', '--port', String(port), '--save', ''], { cwd });
    let output = '';
    server.stdout.on('data', (text) => {
      output += text;
    });
    await once(server, 'spawn');
    closed = once(server, 'close');
    process.once('exit', kill);
    await eventually(() => expect(output).to.include('Ready to accept connections'));
  }

  await start();
  return {
    port,
    env: {
      REDIS_URL: `redis://127.0.0.1:${port}`,
      JWT_SECRET: randomBytes(32).toString('base64'),
      MASTER_KEY: randomBytes(32).toString('base64'),
      VAPID_PRIVATE_KEY: newVapidKey(),
    },
    /** After `stop`: on the same port, and empty. */
    start,
    async stop() {
      process.off('exit', kill);
      kill();
      await closed;
    },
    /** Keeps its connections, but answers nothing until `thaw`. */
    freeze: () => server.kill('SIGSTOP'),
    thaw: () => server.kill('SIGCONT'),
  };
}
