import { DEFAULTS, type Privacy } from '../../domain/privacy.ts';
import { type Queryable, raw, sql } from '../../platform/postgres/database.ts';
import { lookupOne } from '../../platform/postgres/lookup.ts';
import { type View, viewLookup } from '../audience.ts';
import { canReach, type ReachSetting } from './audience.ts';

const chosenBy = lookupOne<{ memberId: string }, { chosen: Partial<Privacy> }>(
  { memberId: 'uuid' },
  ({ memberId }) => sql`select chosen from privacy where member_id = ${memberId}`,
);

export async function privacyOf(db: Queryable, memberId: string): Promise<Privacy> {
  return { ...DEFAULTS, ...(await chosenBy(db, { memberId }))?.chosen };
}

const reachableBy = (setting: ReachSetting) =>
  viewLookup<{ ids: readonly string[] }, { id: string }>(
    { ids: 'uuid[]' },
    (viewer, { ids }) =>
      sql`select id from unnest(${ids}) wanted (id) where ${canReach(viewer, raw('wanted.id'), setting)}`,
  );

const lookups = {
  whoCanSendRequests: reachableBy('whoCanSendRequests'),
  whoCanMessage: reachableBy('whoCanMessage'),
  whoCanCall: reachableBy('whoCanCall'),
  whoCanTag: reachableBy('whoCanTag'),
  whoCanAddToChats: reachableBy('whoCanAddToChats'),
};

export async function reachableAmong(
  view: View,
  setting: ReachSetting,
  ids: readonly string[],
): Promise<string[]> {
  if (ids.length === 0) return [];
  return (await lookups[setting](view, { ids })).map(({ id }) => id);
}
