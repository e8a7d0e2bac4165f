import { readFileSync } from 'node:fs';
import { errorCode, OperatorError } from '../../platform/errors.ts';

export interface Tls {
  readonly ca?: Buffer;
  readonly cert?: Buffer;
  readonly key?: Buffer;
}

/** What EVENTSTORE_URL says. */
export interface Address {
  /** Each as `host:port`. */
  readonly nodes: readonly string[];
  readonly tls: Tls | undefined;
  /** The headers of every call. They hold the login only under TLS. */
  readonly headers: Readonly<Record<string, string>>;
  /** The names of the options that have no effect. */
  readonly ignored: readonly string[];
}

// Not a URL by the standard, since it may list several hosts.
const HOST = String.raw`\s*(?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?\s*`;
const FORM = new RegExp(
  String.raw`^(?:esdb|kurrentdb|kurrent|kdb)(?:\+discover)?://(?:(?<login>[^:]+:.*)@)?` +
    String.raw`(?<hosts>${HOST}(?:,${HOST})*)/*(?:\?(?<query>.*))?$`,
  'i',
);
const DEFAULT_PORT = 2113;

const wrong = (fault: string): OperatorError => new OperatorError(`EVENTSTORE_URL is wrong: ${fault}.`);
const flat = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

function decoded(text: string): string {
  try {
    return decodeURIComponent(text.trim());
  } catch {
    throw wrong('a percent sign in it must be written as %25');
  }
}

/** No error quotes the address, which may hold a password. */
export function parseAddress(url: string): Address {
  const { login, hosts, query = '' } = FORM.exec(url.trim())?.groups ?? {};
  if (!hosts) throw wrong('it should look like esdb://user:password@host:2113');
  const unread = new Map(
    [...query.matchAll(/([^&=]+)=?([^&]*)/g)].map(([, name = '', value = '']) => [
      flat(name),
      { name, value },
    ]),
  );

  function option(name: string): string | undefined {
    const given = unread.get(flat(name));
    unread.delete(flat(name));
    return given && decoded(given.value);
  }

  function file(name: string): Buffer | undefined {
    const path = option(name);
    try {
      return path ? readFileSync(path) : undefined;
    } catch (error) {
      throw wrong(`the file that its option ${name} names cannot be read (${errorCode(error)})`);
    }
  }

  const usesTls = option('tls')?.toLowerCase() ?? 'true';
  if (usesTls !== 'true' && usesTls !== 'false') throw wrong('its option tls must be true or false');
  const tls =
    usesTls === 'true'
      ? { ca: file('tlsCAFile'), cert: file('userCertFile'), key: file('userKeyFile') }
      : undefined;
  if (!tls?.cert !== !tls?.key) throw wrong('its options userCertFile and userKeyFile go together');

  const headers = {
    'requires-leader': 'true',
    'connection-name': encodeURI(option('connectionName') ?? 'kith'),
    ...(tls && login && { authorization: `Basic ${Buffer.from(decoded(login)).toString('base64')}` }),
  };
  const nodes = hosts
    .split(',')
    .map((host) => host.trim())
    .map((host) => (/:\d+$/.test(host) ? host : `${host}:${DEFAULT_PORT}`));
  return { nodes, tls, headers, ignored: [...unread.values()].map(({ name }) => name) };
}
