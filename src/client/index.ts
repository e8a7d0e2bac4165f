import createClient, { type Client } from 'openapi-fetch';
import { dataOf } from './errors.ts';
import type { Hub, HubBuilder, HubPath } from './hubs.ts';
import { type Get, type Lists, listsOf } from './lists.ts';
import type { components, paths } from './openapi.ts';
import { Session, type Tokens } from './session.ts';
import { encodeBody, type Fetch, withSession } from './transport.ts';

export { bodyOf, dataOf, KithError } from './errors.ts';
export type { Hubs } from './hub-types.ts';
export type { ChangeOf, Changes, ItemOf, ListPath, Page, Place } from './lists.ts';
export type { Hub, HubPath, paths, Tokens };
export type Schemas = components['schemas'];

export interface KithOptions {
  /** Where Kith is, such as "http://localhost:3000". */
  readonly url: string;
  /** Those of an earlier run, to go on with its session. */
  readonly tokens?: Tokens;
  /** Called with each new pair of tokens, and with nothing once the session has ended. */
  readonly onTokens?: (tokens: Tokens | undefined) => void;
  readonly fetch?: Fetch;
}

export interface KithClient extends Omit<Client<paths>, 'GET'>, Lists {
  GET: Get;
  /** Nothing while nobody is signed in. */
  tokens(): Tokens | undefined;
  /** Goes on with tokens from elsewhere, such as another tab. `onTokens` is not called. */
  setTokens(tokens: Tokens | undefined): void;
  /** Builds a connection that signs in as this client does. It has yet to be started. */
  hub<Path extends HubPath, Builder extends HubBuilder>(
    path: Path,
    builder: Builder,
  ): Hub<Path, ReturnType<Builder['build']>>;
}

/** A client for one member at a time. Registering or logging in through it signs it in. */
export function createKith({ url, tokens, onTokens, fetch: send = fetch }: KithOptions): KithClient {
  const baseUrl = url.replace(/\/+$/, '');
  const anonymous = createClient<paths>({ baseUrl, fetch: send });
  const session = new Session(
    (refreshToken) => dataOf(anonymous.POST('/api/Authentication/refresh-token', { body: { refreshToken } })),
    tokens,
    onTokens,
  );
  const client = createClient<paths>({
    baseUrl,
    fetch: withSession(send, session),
    bodySerializer: encodeBody,
  });
  return {
    ...client,
    ...listsOf(client),
    GET: client.GET as Get,
    tokens: () => session.tokens,
    setTokens: (given) => session.adopt(given),
    hub(path, builder) {
      builder.withUrl(baseUrl + path, {
        accessTokenFactory: async () => (await session.accessToken()) ?? '',
      });
      return builder.build() as Hub<typeof path, ReturnType<(typeof builder)['build']>>;
    },
  };
}
