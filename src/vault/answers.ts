import { memberKey } from '../domain/schema.ts';
import { DAY, earlier } from '../platform/clock.ts';
import { decrypt, encrypt } from '../platform/crypto/cipher.ts';
import { newId } from '../platform/ids.ts';
import { onlyRow, type Queryable, sql } from '../platform/postgres/database.ts';
import type { Vault } from './vault.ts';

/** A request that came with an idempotency key. */
export interface KeyedRequest {
  readonly memberId: string;
  readonly key: string;
  readonly fingerprint: string;
}

export interface Answer {
  readonly status: number;
  readonly body: string;
}

export interface Reservation {
  readonly commandId: string;
  readonly isRetry: boolean;
  readonly isSameRequest: boolean;
  /** The streams that earlier attempts set out to append to, and from which revision. */
  readonly appends: Readonly<Record<string, number>>;
  /** Absent until the first attempt has been answered. */
  readonly answer: Answer | 'erased' | undefined;
}

interface AnswerRow {
  readonly command_id: string;
  readonly request_digest: Buffer | null;
  readonly appends: Reservation['appends'];
  readonly status: number | null;
  readonly sealed_body: Buffer | null;
}

const KEPT_FOR_MS = DAY;
const ANY_ID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;

/** Fixes the id of the command before it runs, so that a retry after a crash is the same command. */
export async function reserve(vault: Vault, request: KeyedRequest, now: Date): Promise<Reservation> {
  const { memberId } = request;
  const keyDigest = vault.digest(request.key);
  // A request can hold a password. Without its key, which is not stored, nobody can test a guess at it.
  const requestDigest = vault.digest(`${request.key}\n${request.fingerprint}`);
  const commandId = newId();
  const row = await vault.db.transaction(async (tx) => {
    const [, reserved] = await Promise.all([
      tx.query(sql`
        delete from vault_answers
        where member_id = ${memberId} and key_digest = ${keyDigest} and created_at <= ${earlier(now, KEPT_FOR_MS)}`),
      onlyRow<AnswerRow>(
        tx,
        sql`insert into vault_answers (member_id, key_digest, request_digest, command_id, created_at)
          values (${memberId}, ${keyDigest}, ${requestDigest}, ${commandId}, ${now})
          on conflict (member_id, key_digest) do update set member_id = excluded.member_id
          returning command_id, request_digest, appends, status, sealed_body`,
      ),
    ]);
    return reserved;
  });
  const isSameRequest = row.request_digest?.equals(requestDigest) ?? true;
  const answer = await storedAnswer(vault, memberId, row);
  return {
    commandId: row.command_id,
    isRetry: row.command_id !== commandId,
    isSameRequest,
    appends: row.appends,
    answer,
  };
}

export async function noteAppend(
  vault: Vault,
  { memberId, key }: KeyedRequest,
  stream: string,
  firstRevision: number,
): Promise<void> {
  await vault.db.query(sql`
    update vault_answers set appends = ${{ [stream]: firstRevision }}::jsonb || appends
    where member_id = ${memberId} and key_digest = ${vault.digest(key)} and not appends ? ${stream}`);
}

async function storedAnswer(vault: Vault, memberId: string, row: AnswerRow): Promise<Reservation['answer']> {
  if (row.status === null) return undefined;
  if (row.sealed_body === null) return 'erased';
  const key = await vault.keys.obtain(memberKey(memberId));
  return { status: row.status, body: decrypt(key, row.sealed_body, row.command_id).toString() };
}

export async function storeAnswer(
  vault: Vault,
  request: KeyedRequest,
  commandId: string,
  answer: Answer,
): Promise<void> {
  const key = (await vault.keys.read([request.memberId])).get(request.memberId);
  // The request may have been to close the account.
  if (!key) return;
  const subjects = [...new Set([request.memberId, ...(answer.body.match(ANY_ID) ?? [])])];
  await vault.db.query(sql`
    update vault_answers
    set status = ${answer.status}, sealed_body = ${encrypt(key, Buffer.from(answer.body), commandId)}, subjects = ${subjects}
    where member_id = ${request.memberId} and key_digest = ${vault.digest(request.key)} and status is null`);
}

export async function eraseAnswersAbout(tx: Queryable, ids: readonly string[]): Promise<void> {
  // The index on subjects is of a kind that only a bitmap scan can use.
  await tx.query(sql`set local enable_bitmapscan = on`);
  await tx.query(
    sql`update vault_answers set sealed_body = null, subjects = null where subjects && ${ids}::uuid[]`,
  );
}

export async function forgetOldAnswers(db: Queryable, now: Date): Promise<void> {
  await db.query(sql`delete from vault_answers where created_at <= ${earlier(now, KEPT_FOR_MS)}`);
}
