import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { OAuth2Server } from 'oauth2-mock-server';
import { serve } from './loopback.ts';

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
        scopesOrTransform: (_header, payload) =>
          Object.assign(payload, { aud: CLIENT_ID, jti: randomUUID(), ...claims }),
      }),
    stop: () => server.stop(),
  };
}

/** Like Microsoft: its discovery leaves the tenant open, and each token names its own in `iss` and `tid`. */
export async function startMultiTenantOidc(name) {
  const signer = await startOidc(name, 'RS256');
  const discovery = await serve(createServer(), () => ({
    json: { issuer: issuerOf('{tenantid}'), jwks_uri: `${signer.issuer}/jwks` },
  }));
  const issuerOf = (tenant) => `http://127.0.0.1:${discovery.port}/${tenant}/v2.0`;
  return {
    issuerOf,
    setting: `${name} ${issuerOf('common')} ${CLIENT_ID}`,
    idToken: (claims) => signer.idToken({ iss: issuerOf(claims.tid), ...claims }),
    stop: () => Promise.all([signer.stop(), discovery.stop()]),
  };
}
