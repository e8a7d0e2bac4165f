import { expect } from 'chai';
import { allRoutes } from '../../src/api/index.ts';
import { hubs } from '../../src/realtime/index.ts';
import { Failure } from '../../src/wire/problems.ts';

export const routes = allRoutes(hubs, { SWAGGER_ENABLED: true });

const matchers = routes
  .toSorted((a, b) => (a.path < b.path ? -1 : 1))
  .map((route) => ({ route, pattern: new RegExp(`^${route.path.replace(/{\w+}/g, '[^/]+')}/?$`, 'i') }));

/** Every response in every test is held to what its route documents. */
function expectAsDocumented(method, path, { status, body }) {
  const { route } = matchers.find((each) => each.route.method === method && each.pattern.test(path)) ?? {};
  const said = `${method} ${path} answered ${status} ${JSON.stringify(body)?.slice(0, 300)}`;
  expect(status, said).not.to.equal(500);
  if (status < 400 && route) expect(route.reply.statuses, said).to.include(status);
  const schema = status >= 400 ? body && Failure : route?.reply.schema;
  if (schema) expect(schema.safeParse(body).error, said).to.equal(undefined);
}

function encode(body) {
  const isReady =
    body === undefined || [FormData, URLSearchParams, Buffer].some((kind) => body instanceof kind);
  return isReady ? { body } : { body: JSON.stringify(body), type: { 'content-type': 'application/json' } };
}

/** Calls the API over HTTP, as whoever holds the token. */
export class Client {
  constructor(origin, session = {}) {
    this.origin = origin;
    Object.assign(this, session);
  }

  /** Gives `{status, headers, bytes, body, data, error}`. A Buffer is sent as it is. */
  async call(method, address, given, headers = {}) {
    const { body, type } = encode(given);
    const url = new URL(address, this.origin());
    const authorization = this.token && { authorization: `Bearer ${this.token}` };
    const response = await fetch(url, {
      method,
      body,
      headers: { ...type, ...authorization, ...headers },
      redirect: 'manual',
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const isJson = bytes.length > 0 && response.headers.get('content-type')?.startsWith('application/json');
    const json = isJson ? JSON.parse(bytes.toString()) : undefined;
    const answer = {
      status: response.status,
      headers: response.headers,
      bytes,
      body: json,
      data: json?.data,
      error: json?.error,
    };
    expectAsDocumented(method, url.pathname, answer);
    return answer;
  }

  get = (address, headers) => this.call('GET', address, undefined, headers);
  post = (address, body, headers) => this.call('POST', address, body, headers);
  put = (address, body, headers) => this.call('PUT', address, body, headers);
  delete = (address, body, headers) => this.call('DELETE', address, body, headers);
}

/** The `data` of a call that must succeed. */
export async function dataOf(call) {
  const { status, body } = await call;
  expect(status, JSON.stringify(body)).to.be.below(300);
  return body?.data;
}

export const statusOf = async (call) => (await call).status;
