import type { View } from '../projections/audience.ts';
import { mapSlice, type Slice } from '../projections/paging.ts';
import type { Platform } from '../services.ts';

/** For whom, when and by what service something is being presented. */
export interface ViewContext {
  readonly view: View;
  readonly platform: Platform;
}

export async function presentEach<Row, Shown>(
  context: ViewContext,
  present: (context: ViewContext, row: Row) => Shown,
  rows: Promise<Slice<Row>>,
): Promise<Slice<Shown>> {
  return mapSlice(await rows, (row) => present(context, row));
}
