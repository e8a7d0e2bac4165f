import { sql } from '../../platform/database.ts';
import type { HolderRule } from '../media/holder-rule.ts';

export const canSeeMessageFile: HolderRule = () => sql`false`;
