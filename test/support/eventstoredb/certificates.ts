import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../postgres.ts';

/** A new authority, and from it a node's certificate for 127.0.0.1, as the server wants one. */
export async function issueCertificates() {
  const cwd = await scratchFolder();
  mkdirSync(join(cwd, 'ca'));
  const request = (words) =>
    execFileSync('openssl', `req -x509 -newkey rsa:2048 -nodes -days 2 ${words}`.split(/\s+/), {
      cwd,
      stdio: 'pipe',
    });
  request('-subj /CN=test-authority -keyout ca.key -out ca/ca.crt -addext keyUsage=critical,keyCertSign');
  request(`-subj /CN=eventstoredb-node -keyout node.key -out node.crt -CA ca/ca.crt -CAkey ca.key
    -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1
    -addext keyUsage=digitalSignature,keyEncipherment -addext extendedKeyUsage=serverAuth,clientAuth`);
  const [caFolder, caFile, certFile, keyFile] = ['ca', 'ca/ca.crt', 'node.crt', 'node.key'].map((name) =>
    join(cwd, name),
  );
  return { caFolder, caFile, certFile, keyFile };
}

/** A secured server's logins: the first admin's, and that of a user in no group. */
export const ADMIN = 'admin:changeit';
export const ORDINARY_USER = 'analyst:sample-password';

export function addressOf(nodes, certificates, login = ADMIN) {
  const hosts = nodes.map(({ port }) => `127.0.0.1:${port}`).join(',');
  return certificates
    ? `esdb://${login}@${hosts}?tlsCAFile=${certificates.caFile}`
    : `esdb://${hosts}?tls=false`;
}
