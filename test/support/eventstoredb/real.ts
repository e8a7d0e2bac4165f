import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import http from 'node:http';
import https from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'chai';
import { eventually } from '../eventually.ts';
import { scratchFolder } from '../postgres.ts';
import { freePort } from '../redis.ts';
import { ADMIN, ORDINARY_USER } from './certificates.ts';

const HOST = '127.0.0.1';
const START_MS = 50_000;

function securityOptions(certificates) {
  if (!certificates) return { insecure: true };
  return {
    'certificate-file': certificates.certFile,
    'certificate-private-key-file': certificates.keyFile,
    'trusted-root-certificates-path': certificates.caFolder,
  };
}

/** One process of the server, on loopback. It is started by `comeBack`. */
async function realNode(program, port, peers, { certificates, inMemory = false }) {
  const folder = await scratchFolder();
  const db = join(folder, 'db');
  const options = {
    ...securityOptions(certificates),
    ...(peers.length > 0 && { 'gossip-seed': peers.map((peer) => `${HOST}:${peer}`).join(',') }),
    'cluster-size': peers.length + 1,
    'discover-via-dns': false,
    'node-ip': HOST,
    'node-port': port,
    'replication-ip': HOST,
    'replication-port': await freePort(),
    db,
    'mem-db': inMemory,
    log: join(folder, 'logs'),
    // The defaults would set aside 256 MB for each.
    'chunk-size': 2 ** 25,
    'stream-existence-filter-size': 1_000_000,
  };
  const args = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  // The server takes every variable that starts with EVENTSTORE_ for an option, so it inherits none.
  const { PATH, HOME, DOTNET_ROOT } = process.env;
  const env = {
    PATH,
    HOME,
    DOTNET_ROOT,
    EVENTSTORE_TELEMETRY_OPTOUT: 'true',
    KURRENTDB_TELEMETRY_OPTOUT: 'true',
  };
  let child;
  let exited;
  let output = '';
  const kill = () => child?.kill('SIGKILL');

  async function call(method, path, body) {
    const request = (certificates ? https : http).request({
      ...{ host: HOST, port, method, path, agent: false, signal: AbortSignal.timeout(2000) },
      ...(certificates && { auth: ADMIN, ca: readFileSync(certificates.caFile) }),
      headers: { 'content-type': 'application/json' },
    });
    const [response] = await once(request.end(JSON.stringify(body)), 'response');
    const answer = await text(response);
    expect(response.statusCode, answer).to.be.below(300);
    return answer;
  }
  const state = () => call('GET', '/info').then((info) => JSON.parse(info).state, String);

  return {
    port,
    call,
    state,
    pid: () => child.pid,
    async comeBack() {
      child = spawn(program, args, { env, cwd: folder, stdio: ['ignore', 'pipe', 'ignore'] });
      child.stdout.on('data', (chunk) => {
        output = (output + chunk).slice(-2000);
      });
      process.once('exit', kill);
      exited = once(child, 'exit').finally(() => process.off('exit', kill));
      const isReady = async () => {
        expect(await state(), output).to.be.oneOf(['leader', 'follower']);
        await call('GET', '/health/live');
      };
      const hasEnded = exited.then(() => expect.fail(`The server ended: ${output}`));
      await Promise.race([eventually(isReady, START_MS), hasEnded]);
    },
    async goDown() {
      kill();
      await exited;
    },
    stall: () => child.kill('SIGSTOP'),
    resume: () => child.kill('SIGCONT'),
    resign: () => call('POST', '/admin/node/resign'),
    /** While it is down. Gives what puts the copy back, while it is down again. */
    async copyData() {
      const copy = await scratchFolder();
      await cp(db, copy, { recursive: true });
      return () => rm(db, { recursive: true }).then(() => cp(copy, db, { recursive: true }));
    },
  };
}

export async function startRealNodes(program, size, options) {
  const ports = [];
  while (ports.length < size) ports.push(await freePort());
  const peersOf = (port) => ports.filter((other) => other !== port);
  const nodes = await Promise.all(ports.map((port) => realNode(program, port, peersOf(port), options)));
  const stop = () => Promise.all(nodes.map((node) => node.goDown()));
  const leader = () =>
    eventually(async () => {
      const states = await Promise.all(nodes.map((node) => node.state()));
      expect(states).to.include('leader');
      return nodes[states.indexOf('leader')];
    });
  try {
    await Promise.all(nodes.map((node) => node.comeBack()));
    if (options.certificates) {
      const [loginName, password] = ORDINARY_USER.split(':');
      const user = { loginName, password, fullName: loginName, groups: [] };
      await eventually(async () => (await leader()).call('POST', '/users/', user));
    }
  } catch (error) {
    await stop();
    throw error;
  }
  return { nodes, leader, stop };
}
