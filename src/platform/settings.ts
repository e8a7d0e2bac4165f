import { resolve } from 'node:path';
import proxyAddress from 'proxy-addr';
import { z } from 'zod';
import { OperatorError } from './errors.ts';
import { oidcProvider } from './oidc/providers.ts';

/** At a comma or semicolon of any script, a tab or a new line. */
export const splitPhrases = (text: string): string[] =>
  text.split(/[,;，；、،؛\t\r\n]/).flatMap((phrase) => phrase.trim() || []);

const count = z.coerce.number('must be a whole number').int('must be a whole number').positive();
const countOrZero = z.coerce.number('must be a whole number').int('must be a whole number').min(0);
const flag = z.stringbool('must be true or false');
const list = z.string().transform((text) => text.split(/[\s,]+/).filter(Boolean));
const phrases = z.string().transform(splitPhrases);
const share = z.coerce.number('must be a number from 0 to 1').min(0).max(1);
const withoutTrailingSlash = (url: string): string => url.replace(/\/+$/, '');
const webAddress = z
  .url({ protocol: /^https?$/, error: 'must be an http:// or https:// address' })
  .transform(withoutTrailingSlash);
const addressOf = (scheme: RegExp, example: string): z.ZodString =>
  z.string().regex(scheme, `must look like ${example}`);

/** From the colon after the user's name to the last `@` before any options. */
const PASSWORD = /(?<=^\w+:\/\/[^:/?#]*:)(?:(?!\?[\w.]+=).)*(?=@)/;
/** As typed, a `#`, `/` or `?` in a password would end the login, and make a part of it the host. */
const withPasswordEscaped = (url: string): string =>
  url.replace(PASSWORD, (password) => password.replace(/[#/?]/g, encodeURIComponent));
const serverAddress = (scheme: RegExp, example: string): z.ZodType<string, string> =>
  addressOf(scheme, example).transform(withPasswordEscaped).refine(URL.canParse, `must look like ${example}`);

const postgresAddress = addressOf(/^postgres(ql)?:\/\//, 'postgres://user:password@host/database').transform(
  withPasswordEscaped,
);

export const REGISTRATION_MODES = ['open', 'approval', 'invite'] as const;

/** Also as it is pasted: with `*.` or `@` in front, or as a whole address. */
export const domain: z.ZodType<string, string> = z
  .string()
  .trim()
  .transform((text) => URL.parse(`http://${text.replace(/^(\w+:\/\/|\*?\.|@)/, '')}`)?.hostname ?? '')
  .transform((host) => host.replace(/\.$/, ''))
  .refine((host) => /^[\w.-]{1,253}$/.test(host), 'must list domains, such as example.org');

export const addressRange: z.ZodType<string, string> = z
  .string()
  .trim()
  .refine(
    (text) =>
      z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()]).safeParse(text).success && !text.endsWith('/0'),
    'must list addresses or ranges, such as 203.0.113.0/24',
  );

const masterKey = z
  .string()
  .regex(/^[A-Za-z0-9+/]{43}=?$/, 'must be 32 bytes in base64: try "openssl rand -base64 32"');

/** A number of proxies, `true` for one, `false` for none, or their addresses and ranges. */
function proxyTrust(text: string, context: z.RefinementCtx): (address: string, hop: number) => boolean {
  const hops = { true: 1, false: 0 }[text.toLowerCase()] ?? Number(text);
  if (Number.isInteger(hops)) return (_address, hop) => hop < hops;
  try {
    return proxyAddress.compile(text.split(/[\s,]+/));
  } catch {
    context.addIssue('must be a number of proxies, or their addresses and ranges');
    return z.NEVER;
  }
}

const schema = z.object({
  PORT: z.coerce.number('must be a port number').int().min(0).max(65_535).default(3000),
  HOST: z.string().default('127.0.0.1'),
  PUBLIC_URL: webAddress.optional(),
  CLIENT_URL: webAddress.optional(),
  TRUST_PROXY: z.string().default('loopback').transform(proxyTrust),
  CORS_ORIGINS: list.pipe(z.array(z.union([z.literal('*'), webAddress], 'must list origins'))).default([]),
  REGISTRATION_OPEN: flag.default(true),
  REGISTRATION_MODE: z.string().toLowerCase().pipe(z.enum(REGISTRATION_MODES)).default('open'),
  VERIFICATION_MAIL: flag.default(true),
  MEMBERS_ONLY: flag.default(false),
  NEWCOMER_HOURS: countOrZero.max(8760).default(24),
  MINIMUM_AGE: countOrZero.max(100).default(13),
  BLOCKED_EMAIL_DOMAINS: list.pipe(z.array(domain)).default([]),
  BLOCKED_ADDRESS_RANGES: list.pipe(z.array(addressRange)).default([]),
  BLOCKED_LINK_DOMAINS: list.pipe(z.array(domain)).default([]),
  MAINTENANCE_MODE: flag.default(false),
  SWAGGER_ENABLED: flag.default(true),
  LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['debug', 'info', 'warn', 'error', 'silent']))
    .default('info'),

  DATA_DIR: z
    .string()
    .default('./data')
    .transform((path) => resolve(path)),
  DATABASE_URL: postgresAddress.optional(),
  DATABASE_REPLICA_URLS: list.pipe(z.array(postgresAddress)).default([]),
  DATABASE_POOL_SIZE: count.min(4).default(10),
  POSTGRES_BIN: z.string().optional(),
  REDIS_URL: serverAddress(/^rediss?:\/\//, 'redis://host:6379').optional(),
  METRICS_TOKEN: z.string().min(16, 'must be at least 16 characters').optional(),
  EVENTSTORE_URL: addressOf(
    /^(esdb|kurrentdb|kurrent|kdb)(\+discover)?:\/\//i,
    'esdb://host:2113',
  ).optional(),

  S3_BUCKET: z.string().optional(),
  S3_ENDPOINT: webAddress.optional(),
  S3_REGION: z.string().default('us-east-1'),
  S3_ACCESS_KEY_ID: z.string().optional(),
  S3_SECRET_ACCESS_KEY: z.string().optional(),
  S3_FORCE_PATH_STYLE: flag.optional(),

  MEDIA_URL_TTL_SECONDS: count.default(900),
  LINK_PREVIEWS: flag.default(true),
  FFMPEG_PATH: z.string().default('ffmpeg'),
  VIDEO_TIME_LIMIT_SECONDS: count.default(600),
  STORY_VIEWERS_KEPT_DAYS: count.default(7),
  STORY_MEDIA_KEPT_DAYS: count.optional(),

  ContentModeration__Enabled: flag.default(false),
  ContentModeration__LowThreshold: share.default(0.3),
  ContentModeration__MediumThreshold: share.default(0.6),
  ContentModeration__HighThreshold: share.default(0.85),
  ContentModeration__RejectWords: phrases.default([]),
  ContentModeration__FlagWords: phrases.default([]),
  ContentModeration__AllowWords: phrases.default([]),
  ContentModeration__BaseUrl: webAddress.optional(),
  ContentModeration__ApiKey: z.string().optional(),
  ContentModeration__Model: z.string().optional(),
  ContentModeration__MailAdmins: flag.default(false),

  SITE_NAME: z.string().default('Kith'),
  SMTP_URL: serverAddress(/^smtps?:\/\//, 'smtp://user:password@host:587').optional(),
  MAIL_FROM: z.string().default('Kith <kith@localhost>'),
  VAPID_PRIVATE_KEY: z
    .string()
    .regex(/^[\w-]{43}$/, 'must be 32 bytes in base64url')
    .optional(),
  VAPID_SUBJECT: addressOf(/^(mailto|https):/, 'mailto:you@example.com').optional(),
  EXPO_BASE_URL: webAddress.optional(),
  EXPO_ACCESS_TOKEN: z.string().optional(),
  OUTBOUND_ALLOW_PRIVATE: flag.default(false),
  OUTBOUND_CA: z.string().optional(),

  CAMPAIGN_MAILS_PER_MINUTE: count.default(600),
  BACKUP_DIR: z.string().optional(),
  BACKUP_EVERY_HOURS: countOrZero.optional(),
  BACKUPS_KEPT: count.default(7),

  AI_BASE_URL: webAddress.optional(),
  AI_MODEL: z.string().optional(),
  AI_API_KEY: z.string().optional(),
  AI_TIMEOUT_SECONDS: count.default(60),
  AI_MESSAGES_PER_DAY: count.default(50),

  CALL_RING_SECONDS: count.default(45),
  STUN_URLS: list.default([]),
  TURN_URLS: list.default([]),
  TURN_SECRET: z.string().optional(),
  TURN_TTL_SECONDS: count.default(3600),

  JWT_SECRET: z.string().min(32, 'must be at least 32 characters').optional(),
  MASTER_KEY: masterKey.optional(),
  NEW_MASTER_KEY: masterKey.optional(),
  ACCESS_TOKEN_TTL_SECONDS: count.default(3600),
  REFRESH_TOKEN_TTL_SECONDS: count.default(604_800),

  IMPERSONATION_TTL_SECONDS: count.default(900),
  OIDC_PROVIDERS: z
    .string()
    .transform((text) => text.split(/[;\n]/).filter((entry) => entry.trim()))
    .pipe(z.array(oidcProvider))
    .default([]),

  RATE_LIMIT_USER: count.default(1000),
  RATE_LIMIT_ANONYMOUS: count.default(100),
  RATE_LIMIT_LOGIN: count.default(5),
  RATE_LIMIT_HUB: count.default(600),

  MAX_JSON_BYTES: count.default(1024 * 1024),
  MAX_USERNAME_LENGTH: count.min(3).max(20).default(20),
  MAX_CAPTION_LENGTH: count.default(5000),
  MAX_COMMENT_LENGTH: count.default(5000),
  MAX_MESSAGE_LENGTH: count.default(10_000),
  MAX_BLOG_LENGTH: count.default(100_000),
  MAX_GROUP_MEMBERS: count.default(256),
  MAX_FILES: count.default(10),
  MAX_FILE_BYTES: count.default(100 * 1024 * 1024),
  MAX_IMAGE_PIXELS: count.max(120_000_000).default(120_000_000),
  MAX_FRIENDS: count.default(5000),
  MAX_MENTIONS: count.default(50),
  MAX_HASHTAGS: count.default(30),
  MAX_HUB_MESSAGE_BYTES: count.default(64 * 1024),
  MAX_HUB_CONNECTIONS: count.default(20),
});

export const SETTING_NAMES: readonly string[] = Object.keys(schema.shape);

export type Settings = z.output<typeof schema>;
export type Environment = Readonly<Record<string, string | undefined>>;

export function readSettings(environment: Environment): Settings {
  const given = Object.entries(environment)
    .map(([name, value]) => [name, value?.trim()])
    .filter(([, value]) => value);
  const result = schema.safeParse(Object.fromEntries(given));
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) => `  ${String(path[0])}: ${message}`);
  throw new OperatorError(`Some settings are wrong:\n${faults.join('\n')}`);
}

export function publicUrl({ PUBLIC_URL, HOST, PORT }: Settings): string {
  const host = ['0.0.0.0', '::'].includes(HOST) ? 'localhost' : HOST;
  return PUBLIC_URL ?? `http://${host.includes(':') ? `[${host}]` : host}:${PORT}`;
}

/** Where links for people lead. */
export function clientUrl(settings: Settings): string {
  return settings.CLIENT_URL ?? publicUrl(settings);
}
