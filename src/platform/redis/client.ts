import type { Redis } from 'ioredis';
import { SECOND } from '../clock.ts';
import type { Shutdown } from '../concurrency/background.ts';
import { deriveKey } from '../crypto/cipher.ts';
import { errorMessage, OperatorError } from '../errors.ts';
import type { Logger } from '../logger.ts';

export interface RedisLink {
  readonly commands: Redis;
  readonly subscriber: Redis;
  /** Begins every key and channel, so that sites can share a server. */
  readonly prefix: string;
}

const TIMEOUT_MS = 2 * SECOND;
const RECONNECT_MS = 250;

/** While Redis is away a command fails at once and is never sent later: every caller has a way to do without. */
async function connect(url: string, logger: Logger, shutdown: Shutdown): Promise<Redis> {
  // A single node never needs the client, so it is loaded only when chosen.
  const { Redis } = await import('ioredis');
  const redis = new Redis(url, {
    lazyConnect: true,
    enableOfflineQueue: false,
    autoResendUnfulfilledCommands: false,
    autoResubscribe: false,
    maxRetriesPerRequest: 0,
    connectTimeout: TIMEOUT_MS,
    commandTimeout: TIMEOUT_MS,
    socketTimeout: TIMEOUT_MS,
    retryStrategy: () => RECONNECT_MS,
  });
  shutdown.add({ stop: async () => redis.disconnect() });

  let fault: string | undefined;
  redis.on('error', (error) => {
    if (fault === undefined) logger.warn({ reason: errorMessage(error) }, 'Redis is out of reach');
    fault = errorMessage(error);
  });
  redis.on('ready', () => {
    fault = undefined;
  });
  await redis.connect().catch((error: unknown) => {
    throw new OperatorError(`Could not connect to Redis; check REDIS_URL. ${fault ?? errorMessage(error)}`);
  });
  return redis;
}

/** Every caller does without a command that fails, so a missing right would otherwise pass in silence. */
async function requireRights({ commands, subscriber, prefix }: RedisLink): Promise<void> {
  const name = `${prefix}probe`;
  try {
    await subscriber.subscribe(name);
    await subscriber.unsubscribe(name);
    await commands.publish(`${name}:unheard`, '');
    await commands.eval(`return redis.call('set', KEYS[1], '', 'px', 1000)`, 1, name);
  } catch (error) {
    throw new OperatorError(
      `Redis cannot be used; check REDIS_URL. Its user needs the rights "~kith:* &kith:* +@all -@admin". ${errorMessage(error)}`,
    );
  }
}

export async function openRedis(
  url: string,
  masterKey: Buffer,
  logger: Logger,
  shutdown: Shutdown,
): Promise<RedisLink> {
  const commands = await connect(url, logger, shutdown);
  const subscriber = await connect(url, logger, shutdown);
  const site = deriveKey(masterKey, 'name in Redis').toString('hex', 0, 4);
  // Channels, unlike keys, are common to all of a server's numbered databases.
  const link = { commands, subscriber, prefix: `kith:${site}:${commands.options.db}:` };
  await requireRights(link);
  return link;
}
