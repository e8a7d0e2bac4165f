import { readFileSync } from 'node:fs';
import type { ConnectionOptions } from 'node:tls';
import { errorMessage, OperatorError } from '../errors.ts';

const TLS_PARAMETERS = ['sslmode', 'sslrootcert', 'sslcert', 'sslkey'];
const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full', 'no-verify'];

function fileAt(parameters: URLSearchParams, name: string): string | undefined {
  const path = parameters.get(name);
  try {
    return path && path !== 'system' ? readFileSync(path, 'utf8') : undefined;
  } catch (error) {
    throw new OperatorError(`The ${name} in DATABASE_URL cannot be read. ${errorMessage(error)}`);
  }
}

export function sslModeOf(parameters: URLSearchParams): string {
  const isUnixSocket = parameters.get('host')?.startsWith('/');
  if (isUnixSocket) return 'disable';
  const implied =
    parameters.has('sslrootcert') || ['true', '1'].includes(parameters.get('ssl') ?? '')
      ? 'verify-full'
      : 'allow';
  const mode = parameters.get('sslmode') || process.env.PGSSLMODE || implied;
  if (!MODES.includes(mode))
    throw new OperatorError(`The sslmode in DATABASE_URL must be one of ${MODES.join(', ')}.`);
  return mode;
}

/** Takes the TLS parameters out, and gives what psql would make of them. The driver reads every mode as verify-full. */
export function takeTlsOptions(parameters: URLSearchParams): ConnectionOptions | false {
  const mode = sslModeOf(parameters);
  const hasAuthority = parameters.has('sslrootcert');
  const [ca, cert, key] = ['sslrootcert', 'sslcert', 'sslkey'].map((name) => fileAt(parameters, name));
  for (const name of ['ssl', ...TLS_PARAMETERS]) parameters.delete(name);
  if (mode === 'disable' || mode === 'allow') return false;
  return {
    ca,
    cert,
    key,
    rejectUnauthorized: mode.startsWith('verify') || (hasAuthority && mode !== 'no-verify'),
    // Without an authority of one's own, the name is all that tells the server from any other.
    ...(mode !== 'verify-full' && ca && { checkServerIdentity: () => undefined }),
  };
}
