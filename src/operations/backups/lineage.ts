import { newId } from '../../platform/ids.ts';
import { type Queryable, sql } from '../../platform/postgres/database.ts';
import type { Manifest, Restore } from './format.ts';

type Lineage = Pick<Manifest, 'logId' | 'restores'>;

/** Oldest first. */
export function readRestores(db: Queryable): Promise<Restore[]> {
  return db.query<Restore>(sql`
    select id, restored_at as "restoredAt", source_id as "sourceId", source_time as "sourceTime"
    from restores order by ordinal`);
}

/** A service and a copy restored from it share a log's beginning, and are two instances. */
export const instanceOf = ({ logId, restores }: Lineage): string => restores.at(-1)?.id ?? logId;

export const firstInstanceOf = ({ logId, restores }: Lineage): string => restores[0]?.sourceId ?? logId;

/** The restore by which one instance came from another, directly or not. */
export function restoreFrom(ancestor: Lineage, descendant: Lineage): Restore | undefined {
  return descendant.restores.find(({ sourceId }) => sourceId === instanceOf(ancestor));
}

export interface NewInstance {
  readonly now: Date;
  readonly sourceId: string;
  readonly sourceTime: string;
  /** Absent for a database that was copied by other means, and so keeps its positions. */
  readonly positions?: { readonly kept: bigint; readonly offset: bigint };
  readonly isSettled: boolean;
}

export async function becomeNewInstance(db: Queryable, instance: NewInstance): Promise<void> {
  const { now, sourceId, sourceTime, positions, isSettled } = instance;
  await db.query(sql`
    insert into restores (id, ordinal, restored_at, source_id, source_time, kept_position, position_offset, is_settled)
    select ${newId()}, coalesce(max(ordinal), 0) + 1, ${now}, ${sourceId}, ${sourceTime},
      ${positions?.kept}, ${positions?.offset}, ${isSettled}
    from restores`);
}

/** Whether the data is loaded, but the reactors have not yet been taken past it with nothing sent. */
export async function isRestoreUnsettled(db: Queryable): Promise<boolean> {
  return (await db.query(sql`select from restores where not is_settled`)).length > 0;
}

export async function markRestoreSettled(db: Queryable): Promise<void> {
  await db.query(sql`update restores set is_settled = true where not is_settled`);
}
