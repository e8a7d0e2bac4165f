import { z } from 'zod';
import { discardJob, retryJob } from '../../commands/admin/jobs.ts';
import { countJobs, JOB_STATES, listJobs } from '../../platform/queue/records.ts';
import { choice, label, timestamp } from '../../wire/fields.ts';
import { list } from '../http/lists.ts';
import { done, noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const params = { jobId: z.string().regex(/^\d{1,18}$/, "This must be a job's id: digits only.") };
const state = z.enum(JOB_STATES);

const Job = z
  .object({
    id: z.string(),
    name: z.string(),
    state,
    payload: z.unknown(),
    attempts: z.int(),
    maxAttempts: z.int(),
    lastError: z.string().nullable(),
    createdAt: timestamp,
    runAt: timestamp,
  })
  .meta({ id: 'Job' });

export const jobRoutes: Route[] = [
  route('GET /api/admin/jobs', {
    summary: 'The jobs in the queue',
    description: 'A job that succeeds leaves it. `Failed` has used all of its attempts.',
    access: 'Admin',
    query: { state: choice(JOB_STATES).optional(), name: label(100).toLowerCase().optional() },
    reply: list(Job),
    handle: ({ view, query, paging }) => listJobs(view.db, query, paging),
  }),

  route('GET /api/admin/jobs/summary', {
    summary: 'How many jobs of each name are in each state',
    access: 'Admin',
    reply: ok(z.array(z.object({ name: z.string(), state, count: z.int() }))),
    handle: ({ view }) => countJobs(view.db),
  }),

  route('POST /api/admin/jobs/{jobId}/retry', {
    summary: 'Run a failed job again now, with all of its attempts',
    access: 'Admin',
    params,
    reply: done('The job is due.'),
    handle: (call) => retryJob(call.command, call.params.jobId),
  }),

  route('DELETE /api/admin/jobs/{jobId}', {
    summary: 'Discard a job that has used all of its attempts',
    access: 'Admin',
    params,
    reply: noContent,
    handle: (call) => discardJob(call.command, call.params.jobId),
  }),
];
