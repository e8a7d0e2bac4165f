import { z } from 'zod';
import { projectionStatus, requestReplay } from '../../commands/admin/projections.ts';
import { latestRun } from '../../commands/admin/upkeep.ts';
import { label } from '../../wire/fields.ts';
import { created, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { presentAnyRun, presentRun, UpkeepRun } from './runs.ts';

const text = z.string();

const Follower = z.object({
  name: text,
  state: z.enum(['current', 'behind', 'halted', 'missing']),
  position: text,
  lag: z.object({ events: z.int(), seconds: z.int() }),
  halt: z.object({ eventId: text, type: text, stream: text, position: text, reason: text }).nullable(),
});

const ProjectionGroup = Follower.extend({
  events: z.int(),
  projections: z.array(z.object({ name: text, version: text, isRebuilding: z.boolean() })),
});

const ProjectionStatus = z
  .object({ head: text, tracks: z.array(ProjectionGroup), reactors: z.array(Follower) })
  .meta({ id: 'ProjectionStatus' });

const names = z
  .array(label(100).toLowerCase(), 'This must be a list of names.')
  .min(1, 'Name a projection, or leave this out for all of them.')
  .max(100)
  .optional()
  .meta({ description: 'Projections or tracks. All, if left out.' });

function replayRoutes(kind: 'rebuild' | 'verify', summary: string): Route[] {
  return [
    route(`POST /api/admin/projections/${kind}`, {
      summary,
      description: 'It runs in the background. Answers 409 beside a rebuild or a verification.',
      access: 'Admin',
      body: z.object({ names }),
      reply: created(UpkeepRun),
      handle: async ({ command, body }) => presentRun(await requestReplay(command, kind, body.names)),
    }),

    route(`GET /api/admin/projections/${kind}`, {
      summary: `The ${kind} run under way, or else the last one`,
      access: 'Admin',
      reply: ok(UpkeepRun.nullable()),
      handle: async ({ command }) => presentAnyRun(await latestRun(command.services, kind)),
    }),
  ];
}

export const projectionRoutes: Route[] = [
  route('GET /api/admin/projections', {
    summary: 'How far each read model and reactor has got',
    access: 'Admin',
    reply: ok(ProjectionStatus),
    handle: ({ command }) => projectionStatus(command.services),
  }),

  ...replayRoutes('rebuild', 'Build read models anew from the log, while the old ones serve'),
  ...replayRoutes('verify', 'Compare read models with a replay of the log'),
];
