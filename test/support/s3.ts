import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { CreateBucketCommand, S3Client } from '@aws-sdk/client-s3';
import { eventually } from './eventually.ts';

/** SeaweedFS's program, if this machine has it. */
export const weed =
  process.env.SEAWEED_BIN ||
  (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, 'weed'))
    .find((path) => existsSync(path));

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** Starts SeaweedFS on loopback, with one empty bucket. `options` is what the S3 store takes. */
export async function startS3() {
  const folder = await mkdtemp(join(tmpdir(), 'kith-s3-'));
  const credentials = { accessKeyId: 'kith', secretAccessKey: randomUUID() };
  const identity = {
    name: 'kith',
    credentials: [{ accessKey: credentials.accessKeyId, secretKey: credentials.secretAccessKey }],
    actions: ['Admin', 'Read', 'Write', 'List'],
  };
  await writeFile(join(folder, 's3.json'), JSON.stringify({ identities: [identity] }));

  const ports = await freePorts(8);
  const portFlags = ['s3', 'master', 'volume', 'filer'].flatMap((part, index) => [
    `-${part}.port=${ports[2 * index]}`,
    `-${part}.port.grpc=${ports[2 * index + 1]}`,
  ]);
  const flags = [
    ['-ip=127.0.0.1', '-ip.bind=127.0.0.1', '-s3.ip.bind=127.0.0.1', '-master.telemetry=false'],
    ['-s3', '-s3.config=s3.json', '-s3.port.iceberg=0', `-dir=${folder}`],
    [`-s3.localSocket=${folder}/s3.sock`, `-filer.localSocket=${folder}/filer.sock`],
    ['-master.volumeSizeLimitMB=64', '-volume.max=32', '-volume.minFreeSpace=0'],
    ['-master.raftHashicorp', '-master.electionTimeout=300ms', '-master.heartbeatInterval=100ms'],
  ];
  const server = spawn(weed, ['server', ...flags.flat(), ...portFlags], { cwd: folder, stdio: 'ignore' });
  await once(server, 'spawn');
  const closed = once(server, 'close');
  const kill = () => server.kill('SIGKILL');
  process.once('exit', kill);

  async function stop() {
    process.off('exit', kill);
    kill();
    await closed;
    await rm(folder, { recursive: true, force: true });
  }

  const address = { endpoint: `http://127.0.0.1:${ports[0]}`, region: 'us-east-1', forcePathStyle: true };
  const client = new S3Client({ ...address, credentials, maxAttempts: 1 });
  try {
    await eventually(() => client.send(new CreateBucketCommand({ Bucket: 'media' })), 50_000);
  } catch (error) {
    await stop();
    throw error;
  } finally {
    client.destroy();
  }
  return { options: { ...address, ...credentials, bucket: 'media' }, stop };
}
