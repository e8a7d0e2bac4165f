import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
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

let stop;

/**
 * Starts the one SeaweedFS that the whole run shares, and does not wait for it. For its first 15 seconds it
 * holds writes back, and other tests run meanwhile.
 */
export async function shareS3() {
  if (!weed) return;
  const folder = await mkdtemp(join(tmpdir(), 'kith-s3-'));
  const credentials = { accessKeyId: 'kith', secretAccessKey: randomUUID() };
  const identity = {
    name: 'kith',
    credentials: [{ accessKey: credentials.accessKeyId, secretKey: credentials.secretAccessKey }],
    actions: ['Admin', 'Read', 'Write', 'List'],
  };
  await writeFile(join(folder, 's3.json'), JSON.stringify({ identities: [identity] }));
  // By default each bucket takes seven of the volumes.
  await writeFile(join(folder, 'master.toml'), '[master.volume_growth]\ncopy_1 = 1\n');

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

  stop = async () => {
    process.off('exit', kill);
    kill();
    await closed;
    await rm(folder, { recursive: true, force: true });
  };
  process.env.KITH_TEST_S3 = JSON.stringify({ endpoint: `http://127.0.0.1:${ports[0]}`, credentials });
}

export const stopS3 = async () => stop?.();

/** A new, empty bucket. `options` is what the S3 store takes, and `env` what the service does. */
export async function newBucket({ isVersioned = false } = {}) {
  const { S3 } = await import('@aws-sdk/client-s3');
  const { endpoint, credentials } = JSON.parse(process.env.KITH_TEST_S3);
  const address = { endpoint, region: 'us-east-1', forcePathStyle: true };
  const bucket = `media-${randomUUID()}`;
  function using(work) {
    const client = new S3({ ...address, credentials, maxAttempts: 1 });
    return work(client, { Bucket: bucket }).finally(() => client.destroy());
  }
  await using(async (client, named) => {
    await eventually(() => client.createBucket(named), 50_000);
    if (isVersioned)
      await client.putBucketVersioning({ ...named, VersioningConfiguration: { Status: 'Enabled' } });
  });
  return {
    /** Deletes as a client that knows nothing of versions does. */
    hide: (Key) => using((client, named) => client.deleteObject({ ...named, Key })),
    /** The key of every version and delete marker. */
    async versions() {
      const { Versions = [], DeleteMarkers = [] } = await using((client, named) =>
        client.listObjectVersions(named),
      );
      return [...Versions, ...DeleteMarkers].map(({ Key }) => Key);
    },
    options: { ...address, ...credentials, bucket },
    env: {
      S3_ENDPOINT: endpoint,
      S3_BUCKET: bucket,
      S3_ACCESS_KEY_ID: credentials.accessKeyId,
      S3_SECRET_ACCESS_KEY: credentials.secretAccessKey,
    },
  };
}
