import { z } from 'zod';
import { generous } from '../operations/admission.ts';
import { checkHealth } from '../operations/health.ts';
import { reportMetrics } from '../operations/metrics.ts';
import { Unavailable } from '../platform/errors.ts';
import { METRICS_CONTENT_TYPE } from '../platform/metrics.ts';
import { ok, written } from './http/replies.ts';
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

  route('GET /metrics', {
    summary: 'Measurements, for Prometheus',
    description: 'For an admin, or with `METRICS_TOKEN` as the bearer token.',
    access: 'Admin',
    rateLimit: generous('metrics'),
    reply: written('text/plain'),
    async handle({ command }) {
      const text = await reportMetrics(command.services);
      return (response) => void response.setHeader('Content-Type', METRICS_CONTENT_TYPE).end(text);
    },
  }),
];
