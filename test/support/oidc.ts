import { OAuth2Server } from 'oauth2-mock-server';

export const CLIENT_ID = 'kith-app';

/** An OpenID Connect provider on loopback. `setting` is its entry in OIDC_PROVIDERS. */
export async function startOidc(name, algorithm = 'ES256') {
  const server = new OAuth2Server();
  await server.issuer.keys.generate(algorithm);
  await server.start(0, '127.0.0.1');
  server.issuer.url = `http://127.0.0.1:${server.address().port}`;
  return {
    issuer: server.issuer.url,
    setting: `${name} ${server.issuer.url} ${CLIENT_ID}`,
    idToken: (claims) =>
      server.issuer.buildToken({
        scopesOrTransform: (_header, payload) => Object.assign(payload, { aud: CLIENT_ID, ...claims }),
      }),
    stop: () => server.stop(),
  };
}
