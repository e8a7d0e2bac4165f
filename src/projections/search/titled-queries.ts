import { queryTerms } from '../../domain/search/text.ts';
import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { nameQueries } from './lexemes.ts';

/** For a row whose `words` are a `titledVector`. A word may be only begun, and in the title may have a typo. */
export function matchesTitled(alias: string, text: string): Sql {
  const terms = queryTerms(text);
  return terms.length === 0
    ? sql`false`
    : sql`${raw(alias)}.words @@ ${nameQueries(terms).mistyped}::tsquery`;
}
