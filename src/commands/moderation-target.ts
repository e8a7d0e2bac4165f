import type { TargetType } from '../domain/moderation.ts';
import type { View } from '../projections/audience.ts';
import type { FindSubject } from '../projections/moderation/subject-queries.ts';
import type { AnyCommand } from './command.ts';

/** What moderation needs from an area in order to take reports on its items and act on them. */
export interface TargetRules {
  /** Throws unless the viewer may see the item. */
  requireVisible(view: View, id: string): Promise<unknown>;
  readonly findSubject: FindSubject;
  discard?(command: AnyCommand, id: string): Promise<void>;
}

export type Targets = Partial<Record<TargetType, TargetRules>>;
