import { lookup } from 'node:dns/promises';
import http, {
  type IncomingHttpHeaders,
  type IncomingMessage,
  type OutgoingHttpHeaders,
  type RequestOptions,
} from 'node:http';
import https from 'node:https';
import { BlockList, isIPv4 } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { RequestFilteringHttpAgent, RequestFilteringHttpsAgent } from 'request-filtering-agent';
import { errorCode, Unavailable } from '../errors.ts';

/** An address that will never be called. The message says why, in words fit for whoever supplied it. */
export class RefusedAddress extends Error {}

export interface OutboundOptions {
  readonly allowPrivate: boolean;
  /** Certificate authorities to trust in place of the system's, as PEM. */
  readonly ca?: string;
}

export interface OutboundRequest {
  readonly headers: OutgoingHttpHeaders;
  readonly body: Buffer | string;
  readonly timeoutMs: number;
  /** How much to keep of the text of a refusal. None, unless given. */
  readonly excerptLength?: number;
}

export interface OutboundAnswer {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly excerpt: string;
}

export interface DownloadLimits {
  readonly maxBytes: number;
  readonly signal: AbortSignal;
}

export interface Download {
  /** After any redirects. */
  readonly url: URL;
  readonly contentType: string;
  readonly body: Buffer;
}

/** The one way to an address that a user supplied. */
export interface Outbound {
  /** For registration. Throws `RefusedAddress`. A name that does not resolve just now passes. */
  check(address: string): Promise<void>;
  /**
   * Judges the very address that it connects to, since a name can change after `check`. Follows no
   * redirect. Throws `RefusedAddress`, or `Unavailable` when nothing answers.
   */
  post(address: string, request: OutboundRequest): Promise<OutboundAnswer>;
  /** Judges each address on the way, as `post` does. Gives no more than `maxBytes`, and nothing for a refusal. */
  get(address: string, limits: DownloadLimits): Promise<Download | undefined>;
}

const MAX_ADDRESS_LENGTH = 2048;
const MAX_REDIRECTS = 4;
const LOOKUP_TIMEOUT_MS = 2000;
const IDLE_SOCKET_MS = 4000;
const PRIVATE = 'The address leads to a private network';
// The agent's refusals have no code.
const REFUSED_BY_AGENT = /^DNS lookup .* is not allowed/;

function ranges(family: 'ipv4' | 'ipv6', subnets: string): (ip: string) => boolean {
  const list = new BlockList();
  for (const [network = '', prefix] of subnets.split(/\s+/).map((subnet) => subnet.split('/'))) {
    list.addSubnet(network, Number(prefix), family);
  }
  return (ip) => list.check(ip, family);
}

// The agent cannot be asked without connecting, so the check at registration needs ranges of its own.
const isReservedV4 = ranges(
  'ipv4',
  `0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24
   192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3`,
);
const isReservedV6 = ranges('ipv6', '::/3 2001::/23 2001:db8::/32 2002::/16 4000::/2 8000::/1');
const isReserved = (ip: string): boolean => (isIPv4(ip) ? isReservedV4(ip) : isReservedV6(ip));

function parse(address: string): URL {
  if (address.length > MAX_ADDRESS_LENGTH) {
    throw new RefusedAddress(`The address is longer than ${MAX_ADDRESS_LENGTH} characters`);
  }
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new RefusedAddress('The address must be an http:// or https:// URL');
  }
  if (url.username || url.password) throw new RefusedAddress('The address must not hold a name or password');
  return url;
}

async function resolve({ hostname }: URL): Promise<string[]> {
  const found = await Promise.race([
    lookup(hostname.replace(/^\[|\]$/g, ''), { all: true }).catch(() => []),
    sleep(LOOKUP_TIMEOUT_MS, [], { ref: false }),
  ]);
  return found.map(({ address }) => address);
}

function describeFailure(error: Error): Error {
  if (REFUSED_BY_AGENT.test(error.message)) return new RefusedAddress(PRIVATE);
  if (error.name === 'AbortError') return new Unavailable('The address did not answer in time');
  return new Unavailable(`The address could not be reached (${errorCode(error) ?? error.message})`);
}

/** The rest is read and dropped, so that the connection can be used again. */
function excerptOf(response: IncomingMessage, length: number): Promise<string> {
  response.resume();
  if (length === 0) return Promise.resolve('');
  return new Promise((done) => {
    let text = '';
    response.setEncoding('utf8').on('data', (piece: string) => {
      text = (text + piece).slice(0, length);
      if (text.length === length) done(text);
    });
    response.once('close', () => done(text));
  });
}

async function firstBytes(response: IncomingMessage, most: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of response) {
    chunks.push(chunk);
    length += chunk.length;
    if (length >= most) break;
  }
  return Buffer.concat(chunks, Math.min(length, most));
}

export function createOutbound({ allowPrivate, ca }: OutboundOptions): Outbound {
  const options = { allowPrivateIPAddress: allowPrivate, keepAlive: true, timeout: IDLE_SOCKET_MS };
  const plain = { client: http, agent: new RequestFilteringHttpAgent(options) };
  const secure = { client: https, agent: new RequestFilteringHttpsAgent({ ...options, ca }) };

  function send(url: URL, request: RequestOptions, body?: Buffer | string): Promise<IncomingMessage> {
    const { client, agent } = url.protocol === 'https:' ? secure : plain;
    return new Promise((answered, failed) => {
      client
        .request(url, { ...request, agent }, answered)
        .on('error', (error) => failed(describeFailure(error)))
        .end(body);
    });
  }

  return {
    async get(address, { maxBytes, signal }): Promise<Download | undefined> {
      let url = parse(address);
      for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
        const response = await send(url, { headers: { 'User-Agent': 'Kith link preview' }, signal });
        const { statusCode = 0, headers } = response;
        if (statusCode === 200)
          return {
            url,
            contentType: headers['content-type'] ?? '',
            body: await firstBytes(response, maxBytes),
          };
        response.destroy();
        if (!headers.location) break;
        url = parse(URL.parse(headers.location, url.href)?.href ?? '');
      }
      return undefined;
    },

    async check(address: string): Promise<void> {
      const url = parse(address);
      if (!allowPrivate && (await resolve(url)).some(isReserved)) throw new RefusedAddress(PRIVATE);
    },

    async post(
      address: string,
      { headers, body, timeoutMs, excerptLength = 0 }: OutboundRequest,
    ): Promise<OutboundAnswer> {
      const response = await send(
        parse(address),
        { method: 'POST', headers, signal: AbortSignal.timeout(timeoutMs) },
        body,
      );
      const status = response.statusCode ?? 0;
      return {
        status,
        headers: response.headers,
        excerpt: await excerptOf(response, status >= 400 ? excerptLength : 0),
      };
    },
  };
}
