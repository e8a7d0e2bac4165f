import { z } from 'zod';
import { checkHealth } from '../commands/health.ts';
import { Unavailable } from '../platform/errors.ts';
import { generous } from './http/admission.ts';
import { ok } from './http/replies.ts';
import { type Route, route } from './http/route.ts';

const Health = z.object({ status: z.enum(['Healthy', 'Degraded']), problems: z.array(z.string()) });

export const healthRoutes: Route[] = [
  route('GET /api/health', {
    summary: 'Whether the service can serve',
    description: 'If it cannot, the answer is a 503 that says why.',
    access: 'public',
    rateLimit: generous('health'),
    reply: ok(Health),
    async handle({ command }) {
      const { canServe, problems } = await checkHealth(command.services);
      if (!canServe) throw new Unavailable(problems.join(' '));
      return { status: problems.length === 0 ? ('Healthy' as const) : ('Degraded' as const), problems };
    },
  }),
];
