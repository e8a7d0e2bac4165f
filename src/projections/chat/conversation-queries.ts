import type { Role } from '../../domain/chat/group.ts';
import { found } from '../../domain/refusal.ts';
import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { cardOf, type MemberCard } from '../accounts/queries.ts';
import { type View, type Viewer, viewerOf, viewLookup } from '../audience.ts';
import { type Paging, type Slice, slice } from '../paging.ts';
import { canSeeSeat, holdsSeat, isRequest, reachesSeat, sendsReceipts, stands } from './audience.ts';
import { countMessages, findMessage, type MessageRow } from './message-queries.ts';
import type { ConversationType } from './queries.ts';
import { isLargeGroup } from './receipt-queries.ts';

export interface ConversationRow {
  readonly id: string;
  readonly type: ConversationType;
  readonly name: string | null;
  readonly members: { card: MemberCard; role: Role; readSequence: number }[];
  readonly lastMessage: MessageRow | undefined;
  readonly unreadCount: number;
  readonly isMuted: boolean;
  readonly isRequest: boolean;
  readonly isArchived: boolean;
  readonly createdAt: string;
}

const unreadAt = (viewer: Viewer): Sql =>
  countMessages(
    viewer,
    sql`greatest(seat.read_sequence, seat.joined_after)`,
    sql`writer.member_id <> seat.member_id`,
  );

const ofLastMessage = (viewer: Viewer, column: 'id' | 'ordinal' | 'sequence'): Sql => sql`(
  select m.${raw(column)} from messages m where ${reachesSeat(viewer, 'm', 'seat')} and ${stands('m')}
  order by m.sequence desc limit 1)`;

const isArchived = (viewer: Viewer): Sql =>
  sql`(seat.archived_after is not null and coalesce(${ofLastMessage(viewer, 'sequence')}, 0) <= seat.archived_after)`;

const roster = (viewer: Viewer, isChosen: Sql): Sql => sql`(
  select json_agg(json_build_object('card', ${cardOf(raw('other.member_id'))}, 'role', other.role,
    'readSequence', case when other.member_id = seat.member_id or ${sendsReceipts('other')} then other.read_sequence else 0 end)
    order by other.ordinal, other.member_id)
  from conversation_seats other where other.conversation_id = c.id and ${isChosen} and ${canSeeSeat(viewer, 'other')})`;

export interface Detail {
  /** Of a large group's members, only the viewer. */
  readonly isBrief?: boolean;
}

type Header = Omit<ConversationRow, 'lastMessage'> & { readonly lastMessageId: string | null };

const ownConversations = viewLookup<{ ids: readonly string[]; isBrief?: boolean }, Header>(
  { ids: 'uuid[]', isBrief: 'boolean' },
  (viewer, { ids, isBrief }) => sql`
    select found.* from unnest(${ids}) wanted (id), lateral (
      select c.id, c.type, c.name, c.created_at as "createdAt", seat.muted as "isMuted",
        ${isRequest('seat')} as "isRequest", ${isArchived(viewer)} as "isArchived",
        ${unreadAt(viewer)} as "unreadCount", ${ofLastMessage(viewer, 'id')} as "lastMessageId",
        case when ${isBrief} and ${isLargeGroup(raw('wanted.id'))} then ${roster(viewer, sql`other.member_id = seat.member_id`)}
          else ${roster(viewer, sql`true`)} end as members
      from conversation_seats seat, conversations c
      where seat.conversation_id = wanted.id and c.id = wanted.id and ${holdsSeat(viewer, 'seat')} offset 0) found`,
);

/** Those that the viewer is in, in the order given. */
async function loadConversations(
  view: View,
  ids: readonly string[],
  detail?: Detail,
): Promise<ConversationRow[]> {
  // A page of them can hold thousands of members.
  const headers = await ownConversations(view, { ids, ...detail }, { isCostly: ids.length !== 1 });
  return Promise.all(
    headers.map(async ({ lastMessageId, ...conversation }) => ({
      ...conversation,
      lastMessage: lastMessageId ? await findMessage(view, lastMessageId) : undefined,
    })),
  );
}

export async function requireConversation(view: View, id: string, detail?: Detail): Promise<ConversationRow> {
  return found((await loadConversations(view, [id], detail))[0], 'Conversation');
}

export interface ConversationFilter {
  readonly isArchived: boolean;
  readonly isRequest?: boolean;
}

/** By the last message that the viewer can see, so that one they cannot see moves nothing. */
export async function listConversations(
  view: View,
  filter: ConversationFilter,
  paging: Paging,
): Promise<Slice<ConversationRow>> {
  const viewer = viewerOf(view);
  const { items, ...place } = await slice<{ id: string }>(view.db, paging, {
    select: sql`seat.conversation_id as id`,
    from: sql`conversation_seats seat where ${holdsSeat(viewer, 'seat')}
      and ${isArchived(viewer)} = ${filter.isArchived}
      and (${filter.isRequest}::boolean is null or ${isRequest('seat')} = ${filter.isRequest})
      and (not seat.cleared or ${ofLastMessage(viewer, 'id')} is not null)`,
    orderBy: [sql`coalesce(${ofLastMessage(viewer, 'ordinal')}, seat.ordinal)`],
  });
  return {
    ...place,
    items: await loadConversations(
      view,
      items.map(({ id }) => id),
    ),
  };
}

export interface UnreadMessages {
  readonly unreadCount: number;
  readonly unreadConversations: number;
}

const unreadTotals = viewLookup<object, UnreadMessages>(
  {},
  (viewer) => sql`
    select coalesce(sum(unread), 0) as "unreadCount", count(*) filter (where unread > 0) as "unreadConversations"
    from (select ${unreadAt(viewer)} as unread from conversation_seats seat where ${holdsSeat(viewer, 'seat')} offset 0) seats`,
);

export async function countUnreadMessages(view: View): Promise<UnreadMessages> {
  const [totals] = await unreadTotals(view, {});
  return totals ?? { unreadCount: 0, unreadConversations: 0 };
}

const waiting = viewLookup<object, { messages: number; messageRequests: number }>(
  {},
  (viewer) => sql`
    select coalesce(sum(unread) filter (where not is_request), 0) as messages,
      count(*) filter (where is_request and unread > 0) as "messageRequests"
    from (select ${unreadAt(viewer)} as unread, ${isRequest('seat')} as is_request
      from conversation_seats seat where ${holdsSeat(viewer, 'seat')} offset 0) seats`,
);

export async function countWaitingInChat(view: View): Promise<{ messages: number; messageRequests: number }> {
  return (await waiting(view, {}))[0] ?? { messages: 0, messageRequests: 0 };
}
