import type { Platform } from '../../commands/command.ts';
import type { View } from '../../projections/audience.ts';
import { mapSlice, type Slice } from '../../projections/paging.ts';

/** For whom, when and by what service something is being presented. */
export interface Stage {
  readonly view: View;
  readonly platform: Platform;
}

export async function presentEach<Row, Shown>(
  stage: Stage,
  present: (stage: Stage, row: Row) => Shown,
  rows: Promise<Slice<Row>>,
): Promise<Slice<Shown>> {
  return mapSlice(await rows, (row) => present(stage, row));
}
