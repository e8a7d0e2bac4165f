import { buffer } from 'node:stream/consumers';
import type { PortableRecord } from '../../eventstore/import.ts';
import { type CheckedBackup, linesOf } from './archive-reader.ts';

/** What members and staff did to protect someone, in the words of an operator who is about to undo it. */
function protectionIn({ type, data }: PortableRecord): string | undefined {
  if (type === 'AccountClosed') return 'closed accounts come back';
  if (type === 'PostDeleted') return 'deleted posts come back';
  if (type.endsWith('Deleted') && type !== 'NotificationDeleted')
    return 'other deleted items and files come back';
  if (type.endsWith('Edited')) return 'edits of text or audience are undone';
  if (type === 'MemberBlocked') return 'blocks are lifted';
  if (type === 'GroupMemberRemoved') return 'members are back in groups';
  if (type === 'RoleRevoked') return 'revoked roles come back';
  if (type === 'EmailChanged') return 'former emails come back';
  if (type === 'ModeratorActed' && data.action === 'suspend') return 'suspensions are lifted';
  if (type === 'ModeratorActed' && data.action === 'hide') return 'hidden items are shown again';
  if (type !== 'SecurityIncidentNoted' || data.kind === 'newDevice') return undefined;
  return String(data.kind).startsWith('password')
    ? 'old passwords work again'
    : 'other changes to sign-in are undone';
}

/** What going back to an archive undoes, by the history that came after it. */
export async function revivedBy(
  archive: CheckedBackup,
  later: CheckedBackup,
): Promise<Record<string, number>> {
  const counts: Record<string, number> = {};
  let toSkip = archive.summary.counts.events;
  for await (const entry of later.entries()) {
    if (entry.name.startsWith('media')) break;
    if (!entry.name.startsWith('events')) {
      await buffer(entry.chunks);
      continue;
    }
    const records = await linesOf<PortableRecord>(entry);
    for (const protection of records.slice(toSkip).flatMap((record) => protectionIn(record) ?? []))
      counts[protection] = (counts[protection] ?? 0) + 1;
    toSkip = Math.max(0, toSkip - records.length);
  }
  return counts;
}
