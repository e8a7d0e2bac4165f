import type { Privacy } from '../../domain/groups/group.ts';
import { type Sql, sql } from '../../platform/postgres/database.ts';
import { awaitsApproval } from './audience.ts';

/** What is shown of a group beside the things in it. */
export interface GroupCard {
  readonly id: string;
  readonly name: string;
  readonly privacy: Privacy;
}

export interface PostPlacement extends GroupCard {
  readonly isPinned: boolean;
  readonly awaitsApproval: boolean;
}

const CARD = sql`'id', card.id, 'name', card.name, 'privacy', card.privacy`;

export function groupCardOf(groupId: Sql): Sql {
  return sql`(select json_build_object(${CARD}) from groups card where card.id = ${groupId})`;
}

/** For a post `p` that the viewer is known to see. Null if it is in no group. */
export const POST_PLACEMENT: Sql = sql`case when p.visibility = 'Group' then (
  select json_build_object(${CARD}, 'isPinned', placed.pinned_ordinal > 0, 'awaitsApproval', ${awaitsApproval('placed')})
  from group_posts placed join groups card on card.id = placed.group_id where placed.post_id = p.id) end`;
