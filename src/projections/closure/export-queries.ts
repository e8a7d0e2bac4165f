import { withConnection } from '../../platform/connection.ts';
import type { Database } from '../../platform/database.ts';

/** All that a member has made, by the name of its file in their export. `$1` is their id. */
const SECTIONS = {
  profile: `
    select to_jsonb(m) - '{ordinal,suspended,closed,online_until}'::text[] || jsonb_build_object(
      'preferences', (select chosen from preferences where member_id = m.id)) as row
    from members m where id = $1`,
  friends: 'select friend_id, created_at from friendships where member_id = $1 order by ordinal',
  'friend-requests':
    'select to_id, message, pending, created_at from friend_requests where from_id = $1 and pending',
  following: 'select followed_id, created_at from follows where follower_id = $1 order by ordinal',
  blocked:
    'select other_id, created_at from blocks where member_id = $1 and blocker_id = $1 order by ordinal',
  posts: `
    select id, caption, visibility, shared_post_id, tagged_ids, media_ids, created_at, edited_at
    from posts where author_id = $1 order by ordinal`,
  comments: `
    select id, post_id, parent_id, content, created_at, edited_at
    from comments where author_id = $1 and not deleted order by ordinal`,
  reactions: 'select item_id, reaction, created_at from reactions where member_id = $1 order by ordinal',
  'saved-posts': 'select post_id from saves where member_id = $1 order by ordinal',
  'viewed-posts': 'select post_id from post_views where member_id = $1',
  stories: `
    select id, type, privacy, allowed_ids, caption, content, background_color, media_id, created_at, archived_at
    from stories where author_id = $1 order by ordinal`,
  'story-responses':
    'select story_id, viewed_at, duration_seconds, reaction from story_responses where member_id = $1',
  messages: `
    select id, conversation_id, type, content, reply_to_id, story_id, media_ids, created_at, edited_at
    from messages where sender_id = $1 and not deleted order by ordinal`,
  'message-reactions':
    'select message_id, reaction from message_reactions where member_id = $1 order by ordinal',
  groups: 'select id, name, created_at from conversations where named_by = $1',
  'stranger-messages':
    'select content, created_at from stranger_messages where sender_id = $1 order by ordinal',
  blogs: `
    select id, status, slug, title, summary, tags, content, cover_id, created_at, published_at
    from blogs where author_id = $1 order by ordinal`,
  'blog-comments':
    'select id, blog_id, content, created_at from blog_comments where author_id = $1 and not deleted order by ordinal',
  'assistant-conversations':
    'select id, title, created_at from assistant_conversations where member_id = $1 order by created_at, id',
  'assistant-messages': `
    select conversation_id, question, answer, tools_used, asked_at, answered_at
    from assistant_exchanges where member_id = $1 order by ordinal`,
  tickets:
    'select id, subject, description, priority, created_at, resolved_at from tickets where author_id = $1 order by ordinal',
  'ticket-comments':
    'select id, ticket_id, content, is_internal, created_at from ticket_comments where writer_id = $1 order by ordinal',
  licenses:
    'select id, licensee, plan, features, expires_at, activated_at from licenses where holder_id = $1 order by ordinal',
  announcements:
    'select id, title, message, created_at from announcements where admin_id = $1 and not deleted order by ordinal',
  campaigns: 'select id, name, subject, body, created_at from campaigns where admin_id = $1 order by ordinal',
  'contact-replies':
    'select id, message_id, message, created_at from contact_replies where admin_id = $1 order by ordinal',
  calls: `
    select c.id, c.type, c.status, c.caller_id, c.created_at, c.answered_at, c.ended_at
    from call_participants p join calls c on c.id = p.call_id where p.member_id = $1 order by p.ordinal`,
  // A reported member may be an anonymous stranger, so their id is left out.
  reports: `
    select target_type, case when target_type <> 'Member' then target_id end as target_id, reason, created_at
    from moderation_cases where reporter_id = $1 order by ordinal`,
  'moderation-notes':
    'select action, target_type, target_id, note, created_at from moderation_log where moderator_id = $1',
  media: `
    select id, use, item_id, kind, status, content_type, width, height, duration_seconds, created_at
    from media where owner_id = $1 order by created_at, id`,
} as const;

export type Section = keyof typeof SECTIONS;
export const SECTION_NAMES = Object.keys(SECTIONS) as Section[];

export type Fields = Record<string, unknown>;
export type ReadSection = (name: Section) => AsyncIterable<Fields>;

const ROWS_AT_A_TIME = 500;

const camelCased = (fields: Fields): Fields =>
  Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [
      name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase()),
      value,
    ]),
  );

/** Lends a reader of one member's data, one section at a time, on a connection of its own: a download can be slow. */
export function withOwnData(
  db: Database,
  memberId: string,
  work: (read: ReadSection) => Promise<void>,
): Promise<void> {
  return withConnection(db.url, new AbortController().signal, (client) =>
    work(async function* (name) {
      // "with hold" outlives its transaction, so that a slow reader keeps no lock that a rebuild would wait for.
      await client.query(`declare section cursor with hold for ${SECTIONS[name]}`, [memberId]);
      for (;;) {
        const { rows } = await client.query(`fetch ${ROWS_AT_A_TIME} from section`);
        if (rows.length === 0) break;
        for (const row of rows) yield camelCased(row.row ?? row);
      }
      await client.query('close section');
    }),
  );
}
