import {
  type ContentQueries,
  type ContentSource,
  contentQueries,
} from '../../projections/moderation/subject-queries.ts';
import type { AnyCommand } from './command.ts';

interface Declaration extends ContentSource {
  /** Deletes it on behalf of a moderator, or of an account that has closed. */
  discard?(command: AnyCommand, id: string): Promise<void>;
}

export type Content = Declaration & ContentQueries;

/** A kind of thing that members write. From this follow its reports, its hiding, its screening and its end with its owner. */
export function content(declaration: Declaration): Content {
  return { ...declaration, ...contentQueries(declaration) };
}
