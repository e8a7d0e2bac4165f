import { z } from 'zod';
import { RUN_STATES, type Run } from '../../commands/admin/upkeep.ts';
import { difference } from '../../domain/admin/upkeep.ts';
import { id, timestamp } from '../../wire/fields.ts';

export const UpkeepRun = z
  .object({
    id,
    state: z.enum(RUN_STATES),
    requestedBy: id.nullable().meta({ description: 'Null for the schedule.' }),
    requestedAt: timestamp,
    finishedAt: timestamp.nullable(),
    progress: z
      .object({ stage: z.string(), percent: z.number(), secondsLeft: z.number().nullish() })
      .nullable()
      .meta({ description: 'Of the present stage, while it runs.' }),
    failure: z.string().nullable(),
    names: z.array(z.string()).nullable().meta({ description: 'The projections, if not all.' }),
    file: z.string().nullable().meta({ description: 'What a backup wrote.' }),
    differences: z.array(difference).nullable().meta({ description: 'What a verification found.' }),
  })
  .meta({ id: 'UpkeepRun' });

export function presentRun(run: Run): z.output<typeof UpkeepRun> {
  return {
    id: run.runId,
    state: run.state,
    requestedBy: run.adminId ?? null,
    requestedAt: run.requestedAt,
    finishedAt: run.finishedAt ?? null,
    progress: run.progress ?? null,
    failure: run.failure ?? null,
    names: run.projections ?? null,
    file: run.file ?? null,
    differences: run.differences ?? null,
  };
}

export function presentAnyRun(run: Run | undefined): z.output<typeof UpkeepRun> | null {
  return run ? presentRun(run) : null;
}
