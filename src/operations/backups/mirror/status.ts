import { MINUTE } from '../../../platform/clock.ts';
import type { Database } from '../../../platform/postgres/database.ts';
import { onlyRow, type Queryable, sql } from '../../../platform/postgres/database.ts';
import type { Settings } from '../../../platform/settings.ts';

export interface MirrorStatus {
  readonly folder: string | null;
  readonly token: string | null;
  /** Of a commit that may or may not have reached the folder. */
  readonly pendingToken: string | null;
  /** Changes may have gone unnoted since the folder's last commit. */
  readonly needsFullCopy: boolean;
  readonly triedAt: string | null;
  /** All that was answered before this is in the mirror. */
  readonly mirroredAt: string | null;
  readonly failure: string | null;
  readonly archivedAt: string | null;
}

export const PROMISED_LAG_MS = MINUTE;

export function readMirrorStatus(db: Queryable): Promise<MirrorStatus> {
  return onlyRow<MirrorStatus>(
    db,
    sql`select folder, token, pending_token as "pendingToken", needs_full_copy as "needsFullCopy",
        tried_at as "triedAt", mirrored_at as "mirroredAt", failure, archived_at as "archivedAt"
      from mirror_status`,
  );
}

/** Infinite if there is no mirror yet. */
export function mirrorLagMs({ mirroredAt }: MirrorStatus, now: Date): number {
  return mirroredAt ? Math.max(0, now.getTime() - Date.parse(mirroredAt)) : Number.POSITIVE_INFINITY;
}

/** Without paths, since anyone may read it. A first copy has a minute too. */
export function mirrorProblem(status: MirrorStatus, now: Date): string | undefined {
  if (status.failure) return 'The backup mirror cannot be written.';
  const since = status.mirroredAt ?? status.triedAt;
  if (since && now.getTime() - Date.parse(since) > PROMISED_LAG_MS)
    return 'The backup mirror is over a minute behind.';
}

export function mirrorStatus({
  db,
  settings,
}: {
  db: Database;
  settings: Settings;
}): Promise<MirrorStatus | undefined> {
  return settings.BACKUP_DIR ? readMirrorStatus(db) : Promise.resolve(undefined);
}
