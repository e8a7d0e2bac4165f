import { join, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import type { Rows } from '../engine/rows.ts';
import { markRowsOf } from '../moderation/suspensions.ts';
import { isShownShare } from './posts.ts';
import { COUNTER_OF } from './tables.ts';

/** Takes a member's comments, reactions, views and shares out of every count, or puts them back. */
export function recountFor(rows: Rows, memberId: string, isSuspended: boolean): void {
  const sign = raw(isSuspended ? '-' : '+');
  const mark = (table: string, owner: string): Sql =>
    sql`update ${raw(table)} set by_suspended = ${isSuspended} where ${raw(owner)} = ${memberId} and by_suspended <> ${isSuspended}`;
  const adjust = (table: string, counter: string, by: string, changed: Sql): Sql => sql`
    update ${raw(table)} item set ${raw(counter)} = ${raw(counter)} ${sign} amount
    from (select ${raw(by)} as id, count(*) as amount from ${changed} group by 1) change where item.id = change.id`;

  const comments = sql`comments where author_id = ${memberId} and by_suspended <> ${isSuspended} and not (deleted or hidden)`;
  rows.run(adjust('posts', 'comment_count', 'post_id', comments));
  rows.run(adjust('comments', 'reply_count', 'parent_id', comments));
  rows.run(mark('comments', 'author_id'));

  const counters = Object.entries(COUNTER_OF).map(
    ([reaction, counter]) => sql`${raw(counter)} = ${raw(counter)} ${sign} (r.reaction = ${reaction})::int`,
  );
  for (const table of ['posts', 'comments']) {
    rows.run(sql`
      update ${raw(table)} item set reaction_count = reaction_count ${sign} 1, ${join(counters)} from reactions r
      where r.member_id = ${memberId} and r.by_suspended <> ${isSuspended} and item.id = r.item_id`);
  }
  rows.run(mark('reactions', 'member_id'));

  rows.run(sql`
    with marked as (${markRowsOf('post_views', memberId, isSuspended)})
    update posts set view_count = view_count + step from marked where id = marked.post_id`);

  const isShare = sql`shared_post_id is not null`;
  const shares = sql`posts where author_id = ${memberId} and ${isShare} and by_suspended <> ${isSuspended} and ${isShownShare}`;
  rows.run(adjust('posts', 'share_count', 'shared_post_id', shares));
  rows.run(sql`
    update posts set by_suspended = ${isSuspended}, is_counted_share = ${!isSuspended} and ${isShownShare}
    where author_id = ${memberId} and ${isShare}`);
}
