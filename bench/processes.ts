import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { eventually } from '../test/support/eventually.ts';

// These read /proc, so the benchmark needs Linux.

const MS_PER_TICK = 10;

function statOf(pid) {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat
      .slice(stat.lastIndexOf(')') + 2)
      .split(' ')
      .map(Number);
    return { parent: fields[1], ticks: fields[11] + fields[12] + fields[13] + fields[14] };
  } catch {
    return { parent: 0, ticks: 0 };
  }
}

/** User and system time of some processes and their children, living or ended. */
export function cpuMs(pids) {
  const ticks = readdirSync('/proc')
    .map(Number)
    .filter(Boolean)
    .map((pid) => ({ pid, ...statOf(pid) }))
    .filter(({ pid, parent }) => pids.includes(pid) || pids.includes(parent))
    .reduce((sum, each) => sum + each.ticks, 0);
  return ticks * MS_PER_TICK;
}

/** `VmRSS` is the memory in use now, and `VmHWM` the most that ever was. */
export function memoryMiB(pid, field = 'VmHWM') {
  return (
    Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024
  );
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Starts a Node program that serves on PORT, and waits until `path` answers. */
export async function startServer(args, env, path, logFile) {
  const url = `http://127.0.0.1:${await freePort()}`;
  const child = spawn(process.execPath, args, {
    env: { PATH: process.env.PATH, ...env, PORT: new URL(url).port },
    stdio: ['ignore', logFile ? openSync(logFile, 'w') : 'ignore', 'inherit'],
  });
  const exited = once(child, 'exit');
  await eventually(async () => {
    if (!(await fetch(url + path)).ok) throw new Error(`${url}${path} is not ready`);
  }, 120_000);
  return {
    url,
    pid: child.pid,
    async stop() {
      child.kill();
      await exited;
    },
  };
}
