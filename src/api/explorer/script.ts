import { OWN_ID, PLACEHOLDERS, SOURCES } from './ids.ts';

/** Runs in the browser. It notes what answers give, and sends that in place of an example's placeholders. */
export const START = `const placeholders = ${JSON.stringify(PLACEHOLDERS)};
const sources = ${JSON.stringify(Object.entries(SOURCES).map(([name, { source }]) => [name, source]))};
const known = {};

function note(path, data) {
  const item = Array.isArray(data) ? data[0] : (data.items?.[0] ?? data);
  for (const [name, value] of Object.entries(item ?? {})) {
    if (value && name !== 'userId' && /(Id|Token|Key|^rowVersion|^slug)$/.test(name)) known[name] = value;
  }
  const [name] = sources.find(([, source]) => new RegExp(source, 'i').test(path)) ?? [];
  if (name && item?.id && item.id !== known.ownId) known[name] = item.id;
}

function signIn({ token, user }) {
  explorer.preauthorizeApiKey('bearer', token);
  if (user && user.id !== known.ownId) Object.assign(known, { userId: known.ownId ?? known.userId, ownId: user.id });
}

function fillIn(request) {
  request.url = request.url.replace(/0{8}-0{4}-0{4}-0{4}-\\d{12}/g, (id) => {
    const name = id === '${OWN_ID}' ? 'ownId' : placeholders[id];
    return known[name] ?? (name === 'userId' ? known.ownId : undefined) ?? id;
  });
  if (typeof request.body === 'string')
    request.body = request.body.replace(/"<your (\\w+)>"/g, (all, name) => JSON.stringify(known[name]) ?? all);
  return request;
}

const explorer = SwaggerUIBundle({
  url: '/swagger/v1/swagger.json',
  dom_id: '#explorer',
  docExpansion: 'none',
  filter: true,
  validatorUrl: null,
  requestInterceptor: fillIn,
  responseInterceptor(response) {
    const data = response.body?.data ?? response.body;
    const [, path] = /\\/api\\/([^?]*)/.exec(response.url) ?? [];
    if (!response.ok || !data || !path) return response;
    note(path, data);
    if (data.token && path.startsWith('Authentication/')) signIn(data);
    return response;
  },
});`;
