import type { Grant, Session } from './session.ts';

export type Fetch = (request: Request) => Promise<Response>;

const SIGNS_IN = /\/api\/Authentication\/(register|login|verify-2fa|external-login|refresh-token)$/;
const SIGNS_OUT = /\/api\/Authentication\/(logout|close-account)$/;
/** Their 401 may be for a wrong password or code, and a second try would count against the member. */
const CHECKS_A_SECRET = /\/api\/Authentication\/(change-password|close-account|(enable|disable)-2fa)$/;

function withToken(request: Request, token: string | undefined): Request {
  if (token) request.headers.set('Authorization', `Bearer ${token}`);
  return request;
}

/** Sends the token, tries once more with a new one after a 401, and notices signing in and out. */
export function withSession(send: Fetch, session: Session): Fetch {
  async function signIn(request: Request): Promise<Response> {
    // "external-login" links a provider to whoever is signed in. A 401 here is about the credentials.
    const response = await send(withToken(request, await session.accessToken()));
    const body = response.ok ? ((await response.clone().json()) as { data: Grant | object }) : undefined;
    if (body && 'refreshToken' in body.data) session.begin(body.data);
    return response;
  }

  async function call(request: Request, mayRetry: boolean): Promise<Response> {
    const token = await session.accessToken();
    if (!token || !mayRetry) return send(withToken(request, token));
    const { signIns } = session;
    const response = await send(withToken(request.clone(), token));
    const fresh = response.status === 401 && (await session.replacementFor(token));
    if (!fresh || session.signIns !== signIns) return response;
    await response.body?.cancel();
    return send(withToken(request, fresh));
  }

  return async (request) => {
    const { pathname } = new URL(request.url);
    if (SIGNS_IN.test(pathname)) return signIn(request);
    const response = await call(request, !CHECKS_A_SECRET.test(pathname));
    if (response.ok && SIGNS_OUT.test(pathname)) session.forget();
    return response;
  };
}

/** A body that holds a file goes as a form, and any other as JSON. */
export function encodeBody(body: unknown): FormData | string {
  if (body instanceof FormData) return body;
  const fields = Object.entries(body ?? {}).flatMap(([name, value]) =>
    [value ?? []].flat().map((item: unknown) => ({ name, item })),
  );
  if (!fields.some(({ item }) => item instanceof Blob)) return JSON.stringify(body);
  const form = new FormData();
  for (const { name, item } of fields) form.append(name, item instanceof Blob ? item : String(item));
  return form;
}
