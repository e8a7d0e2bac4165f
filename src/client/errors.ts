import type { components } from './openapi.ts';

type Failure = components['schemas']['Failure'];

/** A call that was answered with a failure. */
export class KithError extends Error {
  override readonly name = 'KithError';
  readonly status: number;
  /** Absent when the answer came from something else than Kith, such as a proxy. */
  readonly code: Failure['error']['code'] | undefined;
  /** The messages for each wrong field. */
  readonly details: Failure['error']['details'];
  /** For a suspended member whose sign-in was refused. */
  readonly appealToken: string | undefined;
  /** In seconds. */
  readonly retryAfter: number | undefined;
  /** Finds the request in the server's log. */
  readonly requestId: string | undefined;

  constructor({ status, headers }: Response, body: Partial<Failure> | undefined) {
    super(body?.error?.message ?? `The server answered ${status}.`);
    this.status = status;
    this.code = body?.error?.code;
    this.details = body?.error?.details;
    this.appealToken = body?.error?.appealToken;
    this.retryAfter = Number(headers.get('Retry-After')) || undefined;
    this.requestId = headers.get('X-Request-Id') ?? undefined;
  }
}

export interface Outcome<Body = unknown> {
  data?: Body;
  error?: Failure;
  response: Response;
}

type BodyIn<Call extends Outcome> = NonNullable<Call['data']>;
type DataIn<Body> = Body extends { data: infer Data } ? Data : undefined;

/** The whole body of a call's answer. A failure is thrown as a `KithError`. */
export async function bodyOf<Call extends Outcome>(call: Promise<Call>): Promise<BodyIn<Call>> {
  const { data: body, error, response } = await call;
  if (!response.ok) throw new KithError(response, error);
  return body as BodyIn<Call>;
}

/** The `data` in a call's answer. A failure is thrown as a `KithError`. */
export async function dataOf<Call extends Outcome>(call: Promise<Call>): Promise<DataIn<BodyIn<Call>>> {
  return ((await bodyOf(call)) as { data?: unknown } | undefined)?.data as DataIn<BodyIn<Call>>;
}
