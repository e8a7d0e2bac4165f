import type pg from 'pg';
import { errorMessage, OperatorError } from '../errors.ts';
import { withConnection } from './connection.ts';
import { sslModeOf } from './tls.ts';

const OLDEST_VERSION = 15;
/** The driver cannot fall back from one to the other, so the choice is made once, at start. */
const MODES_TO_TRY: Readonly<Record<string, readonly string[]>> = {
  allow: ['disable', 'require'],
  prefer: ['require', 'disable'],
};

async function requireFit(client: pg.Client): Promise<void> {
  const {
    rows: [found],
  } = await client.query(`
    select quote_ident(current_user) as role, quote_ident(current_database()) as database,
      has_database_privilege(current_database(), 'create') as may_create,
      current_setting('transaction_read_only')::boolean as is_read_only,
      current_setting('server_encoding') as encoding, current_setting('server_version_num')::int / 10000 as version`);
  const { role, database, encoding, version } = found;
  const fault = [
    version < OLDEST_VERSION && `It runs PostgreSQL ${version}, and Kith needs ${OLDEST_VERSION} or later.`,
    encoding !== 'UTF8' && `Its encoding is ${encoding}, and Kith needs UTF8.`,
    found.is_read_only && 'It is read-only, as a standby is.',
    !found.may_create &&
      `Kith makes schemas of its own. As the owner, run: GRANT CREATE ON DATABASE ${database} TO ${role};`,
  ].find(Boolean);
  if (fault) throw new OperatorError(`The database in DATABASE_URL cannot be used. ${fault}`);
}

function addressesToTry(url: string): string[] {
  const [address, query] = url.split('?');
  const parameters = new URLSearchParams(query);
  const mode = sslModeOf(parameters);
  return (MODES_TO_TRY[mode] ?? [mode]).map((each) => {
    parameters.set('sslmode', each);
    return `${address}?${parameters}`;
  });
}

/** Gives the address with its `sslmode` settled, or says why Kith cannot live there. */
export async function reachDatabase(url: string): Promise<string> {
  const reasons = new Set<string>();
  for (const address of addressesToTry(url)) {
    try {
      await withConnection(address, requireFit);
      return address;
    } catch (error) {
      if (error instanceof OperatorError) throw error;
      reasons.add(errorMessage(error instanceof AggregateError ? error.errors[0] : error));
    }
  }
  throw new OperatorError(
    `Could not connect to the database; check DATABASE_URL. ${[...reasons].join('; ')}`,
  );
}
