import type { TargetType } from '../../domain/moderation/moderation.ts';
import type { ProjectionHandlers } from '../engine/projection.ts';
import { flag, integer, nullable, type Table } from '../engine/table.ts';

/** For the table of anything that moderators can hide. */
export const hideable = { hidden: flag };

/** For what is screened too. A verdict counts only while `revision` is the one that it names. */
export const screenable = {
  ...hideable,
  held: flag,
  revision: integer,
  approved_revision: nullable(integer),
  rejected_revision: nullable(integer),
};

/** Keeps those columns up to date, in the table given for each type of target. */
export function moderationHandlers(tables: Partial<Record<TargetType, Table>>): ProjectionHandlers {
  return {
    ItemScreened({ data: { targetType, targetId, revision, approved } }, rows) {
      const verdict = {
        approved_revision: approved ? revision : null,
        rejected_revision: approved ? null : revision,
      };
      if (tables[targetType]) rows.patch(tables[targetType], { id: targetId }, verdict);
    },
    ModeratorActed({ data: { targetType, targetId, action } }, rows) {
      const table = tables[targetType];
      if (table && (action === 'hide' || action === 'unhide'))
        rows.patch(table, { id: targetId }, { hidden: action === 'hide' });
    },
  };
}
