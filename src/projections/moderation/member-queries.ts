import { found } from '../../domain/refusal.ts';
import { join, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { cardFrom, cardOf, type MemberCard } from '../accounts/queries.ts';
import type { View } from '../audience.ts';
import { type Paging, type Slice, slice } from '../paging.ts';
import { isNewcomer, type NewcomerRule } from './newcomer-queries.ts';
import { type History, historyOf } from './queries.ts';

// For staff only, and so past the audience rule.

export const STANDINGS = ['Active', 'Waiting', 'Held', 'Suspended'] as const;
export type Standing = (typeof STANDINGS)[number];

export interface ModeratedMember {
  readonly card: MemberCard;
  readonly email: string;
  readonly emailVerified: boolean;
  readonly status: Standing;
  readonly isNewcomer: boolean;
  readonly address: string | null;
  readonly waveId: string | null;
  readonly inviter: MemberCard | null;
  readonly history: History;
  readonly createdAt: string;
}

export interface MemberFilter {
  readonly userId?: string;
  readonly username?: string;
  readonly status?: Standing;
  readonly from?: Date;
  readonly to?: Date;
  readonly emailDomain?: string;
  readonly address?: string;
  readonly link?: string;
  readonly waveId?: string;
}

const standing = sql`case when u.is_waiting then 'Waiting' when m.suspended then 'Suspended'
  when u.wave_id is not null then 'Held' else 'Active' end`;

function hasWritten(link: string): Sql {
  const holds = (text: string): Sql => sql`strpos(lower(${raw(text)}), lower(${link})) > 0`;
  return sql`(${holds("concat_ws(' ', m.bio, m.website)")} or m.id in (
    select author_id from posts where ${holds('caption')}
    union select author_id from comments where ${holds('content')}
    union select author_id from blogs where status = 'Published' and ${holds('content')}
    union select author_id from blog_comments where ${holds('content')}
    union select author_id from stories where ${holds("concat_ws(' ', caption, content)")}
    union select owner_id from groups where ${holds("concat_ws(' ', name, description, rules)")}
    union select host_id from calendar_events where ${holds("concat_ws(' ', title, description, location)")}))`;
}

function conditionsOf(filter: MemberFilter): Sql[] {
  const { userId, username, status, from, to, emailDomain, address, link, waveId } = filter;
  const conditions = [
    sql`not m.closed`,
    userId && sql`m.id = ${userId}`,
    username && sql`starts_with(lower(m.username), lower(${username}))`,
    status && sql`${standing} = ${status}`,
    from && sql`m.created_at >= ${from}`,
    to && sql`m.created_at <= ${to}`,
    emailDomain &&
      sql`right(lower(m.email), ${emailDomain.length + 1}) in (${`@${emailDomain}`}, ${`.${emailDomain}`})`,
    address && sql`u.address::inet <<= ${address}::inet`,
    link && hasWritten(link),
    waveId && sql`u.wave_id = ${waveId}`,
  ];
  return conditions.flatMap((condition) => condition || []);
}

export function listModeratedMembers(
  { db }: View,
  rule: NewcomerRule | undefined,
  filter: MemberFilter,
  paging: Paging,
): Promise<Slice<ModeratedMember>> {
  return slice(db.adHoc, paging, {
    select: sql`${cardFrom('m')} as card, m.email, m.email_verified as "emailVerified", ${standing} as status,
      ${isNewcomer(raw('m.id'), rule)} as "isNewcomer", u.address, u.wave_id as "waveId", m.created_at as "createdAt",
      ${cardOf(sql`(select inviter_id from invitations where id = u.invitation_id)`)} as inviter,
      ${historyOf(raw('m.id'))} as history`,
    from: sql`members m left join sign_ups u on u.member_id = m.id where ${join(conditionsOf(filter), ' and ')}`,
    orderBy: [sql`m.ordinal`],
  });
}

const FIRST: Paging = { offset: 0, limit: 1, sortBy: 'createdAt', sortOrder: 'desc' };

export async function requireModeratedMember(
  view: View,
  rule: NewcomerRule | undefined,
  userId: string,
): Promise<ModeratedMember> {
  return found((await listModeratedMembers(view, rule, { userId }, FIRST)).items[0], 'Member');
}
