import type { Sql } from '../../platform/postgres/database.ts';
import type { Viewer } from '../audience.ts';

/** Whether the viewer may see a file by way of the item that it belongs to. */
export type HolderRule = (viewer: Viewer, file: { readonly id: Sql; readonly itemId: Sql }) => Sql;
