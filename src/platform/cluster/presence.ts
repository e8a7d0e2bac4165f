// Who is connected to which node, for every process to see. A node keeps all of its leases alive by
// renewing one row. Time is the database's, so that nodes need not agree on it.

import { newId } from '../ids.ts';
import { type Queryable, type Sql, sql } from '../postgres/database.ts';
import { lookupOne } from '../postgres/lookup.ts';

export const HEARTBEAT_MS = 10_000;

const isAlive: Sql = sql`node.seen_at > now() - interval '30 seconds'`;

/** One member's connections, taken together. */
export interface Presence {
  /** When the last of their tokens expires. Null if there are no connections. */
  readonly connectedUntil: string | null;
  readonly inForeground: boolean;
}

export interface Lease extends Presence {
  readonly memberId: string;
}

/** A lease of a node that has died. */
export interface LapsedLease {
  readonly memberId: string;
  readonly nodeId: string;
  readonly seenAt: string | null;
}

export async function enrolNode(db: Queryable): Promise<string> {
  const id = newId();
  await db.query(sql`insert into presence_nodes (id, seen_at) values (${id}, now())`);
  return id;
}

/** False if it is too late. Such a node must enrol anew, since its leases may be being swept. */
export async function renewNode(db: Queryable, nodeId: string): Promise<boolean> {
  const renewed = await db.query(
    sql`update presence_nodes node set seen_at = now() where id = ${nodeId} and ${isAlive} returning id`,
  );
  return renewed.length > 0;
}

export async function saveLeases(db: Queryable, nodeId: string, leases: readonly Lease[]): Promise<void> {
  if (leases.length === 0) return;
  await db.query(sql`
    insert into presence_leases (node_id, member_id, connected_until, in_foreground)
    select ${nodeId}, * from json_to_recordset(${JSON.stringify(leases)})
      as ("memberId" uuid, "connectedUntil" timestamptz, "inForeground" boolean)
    on conflict (member_id, node_id) do update
    set connected_until = excluded.connected_until, in_foreground = excluded.in_foreground`);
}

export async function dropEndedLeases(
  db: Queryable,
  nodeId: string,
  memberIds: readonly string[],
): Promise<void> {
  if (memberIds.length === 0) return;
  await db.query(sql`
    delete from presence_leases
    where member_id = any(${memberIds}) and node_id = ${nodeId} and connected_until is null`);
}

const livePresence = lookupOne<{ memberId: string }, Presence>(
  { memberId: 'uuid' },
  ({ memberId }) => sql`
    select max(connected_until) as "connectedUntil", bool_or(in_foreground) is true as "inForeground"
    from presence_leases lease
    where member_id = ${memberId} and (select ${isAlive} from presence_nodes node where id = lease.node_id)`,
);

/** Across all living nodes. */
export async function presenceOf(db: Queryable, memberId: string): Promise<Presence> {
  return (await livePresence(db, { memberId })) ?? { connectedUntil: null, inForeground: false };
}

export function lapsedLeases(db: Queryable, limit: number): Promise<LapsedLease[]> {
  return db.query(sql`
    select member_id as "memberId", node_id as "nodeId", seen_at as "seenAt"
    from presence_leases lease left join presence_nodes node on node.id = lease.node_id
    where (${isAlive}) is not true limit ${limit}`);
}

export async function dropLapsedLeases(db: Queryable, leases: readonly LapsedLease[]): Promise<void> {
  await db.query(sql`
    delete from presence_leases using json_to_recordset(${JSON.stringify(leases)}) as lapsed("memberId" uuid, "nodeId" uuid)
    where member_id = "memberId" and node_id = "nodeId"`);
}

export async function forgetDeadNodes(db: Queryable): Promise<void> {
  await db.query(sql`delete from presence_nodes node where not ${isAlive}`);
}
