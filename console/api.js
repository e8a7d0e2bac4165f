// The session is kept for this tab alone, and goes when the tab is closed.
const KEY = 'kith-console';
const AUTH = '/api/Authentication';

const stored = () => JSON.parse(sessionStorage.getItem(KEY));
const store = ({ token, refreshToken }) =>
  sessionStorage.setItem(KEY, JSON.stringify({ token, refreshToken }));

export const isSignedIn = () => stored() !== null;

function forget() {
  sessionStorage.removeItem(KEY);
  dispatchEvent(new Event('signedout'));
}

async function send(method, path, { body, token, signal }) {
  const headers = { 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(path, { method, headers, signal, body: JSON.stringify(body) });
  const isJson = response.headers.get('Content-Type')?.startsWith('application/json');
  const answer = isJson ? await response.json() : {};
  if (response.ok) return answer;
  const { message = `The server answered ${response.status}.`, details = {} } = answer.error ?? {};
  const faults = Object.entries(details).map(([name, messages]) => `${name}: ${messages.join(' ')}`);
  throw Object.assign(new Error(faults.join(' ') || message), { status: response.status });
}

let renewal;

async function renew() {
  try {
    store(
      (await send('POST', `${AUTH}/refresh-token`, { body: { refreshToken: stored().refreshToken } })).data,
    );
  } catch (error) {
    if (error.status !== 401) throw error;
    forget();
    throw new Error('The session has ended. Please sign in again.');
  } finally {
    renewal = undefined;
  }
}

/** Gives the answer's whole body. */
export async function call(method, path, options = {}) {
  const token = stored()?.token;
  try {
    return await send(method, path, { ...options, token });
  } catch (error) {
    if (error.status !== 401 || !isSignedIn()) throw error;
    if (stored().token === token) renewal ??= renew();
    await renewal;
    return send(method, path, { ...options, token: stored().token });
  }
}

export const get = (path, query = {}, signal = undefined) =>
  call('GET', `${path}?${new URLSearchParams(query)}`, { signal });
export const post = (path, body = {}) => call('POST', path, { body });

/** Gives a `twoFactorToken` if a second step is needed. */
export async function signIn(step, body) {
  const { data } = await send('POST', `${AUTH}/${step}`, { body });
  if (data.token) store(data);
  return data.twoFactorToken;
}

export const whoAmI = async () => (await get(`${AUTH}/me`)).data;
export const signOut = () => post(`${AUTH}/logout`).finally(forget);
