import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import {
  deleteBackup,
  hoursBetweenBackups,
  listBackups,
  openBackup,
  requestBackup,
} from '../../commands/admin/backups.ts';
import { latestRun } from '../../commands/admin/upkeep.ts';
import { mirrorStatus } from '../../operations/backups/mirror/status.ts';
import { errorCode } from '../../platform/errors.ts';
import { label, timestamp } from '../../wire/fields.ts';
import { list } from '../http/lists.ts';
import { created, noContent, ok, written } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { presentAnyRun, presentRun, UpkeepRun } from './runs.ts';

const TAR = 'application/x-tar';
const params = { name: label(100) };

const Backup = z.object({ name: z.string(), bytes: z.int(), createdAt: timestamp }).meta({ id: 'Backup' });

const Mirror = z.object({ mirroredAt: timestamp.nullable(), failure: z.string().nullable() });

export const backupRoutes: Route[] = [
  route('POST /api/admin/backup', {
    summary: 'Start a backup',
    description: 'It runs in the background. Answers 409 beside another.',
    access: 'Admin',
    reply: created(UpkeepRun),
    handle: async ({ command }) => presentRun(await requestBackup(command)),
  }),

  route('GET /api/admin/backup', {
    summary: 'The backups that are kept',
    access: 'Admin',
    reply: list(Backup),
    async handle({ platform, paging: { offset, limit, sortOrder } }) {
      const all = await listBackups(platform.settings);
      if (sortOrder === 'asc') all.reverse();
      return { items: all.slice(offset, offset + limit), total: all.length };
    },
  }),

  route('GET /api/admin/backup/status', {
    summary: 'The schedule, the mirror, and the backup under way or else the last one',
    access: 'Admin',
    reply: ok(
      z.object({ everyHours: z.int(), kept: z.int(), run: UpkeepRun.nullable(), mirror: Mirror.nullable() }),
    ),
    handle: async ({ command: { services } }) => ({
      everyHours: hoursBetweenBackups(services.settings),
      kept: services.settings.BACKUPS_KEPT,
      run: presentAnyRun(await latestRun(services, 'backup')),
      mirror: Mirror.safeParse(await mirrorStatus(services)).data ?? null,
    }),
  }),

  route('GET /api/admin/backup/{name}/download', {
    summary: 'Download a backup',
    access: 'Admin',
    params,
    reply: written(TAR),
    handle: (call) => async (response) => {
      const { name, bytes, handle } = await openBackup(call.command, call.params.name);
      response.writeHead(200, {
        'Content-Type': TAR,
        'Content-Length': bytes,
        'Content-Disposition': `attachment; filename="${name}"`,
      });
      await pipeline(handle.createReadStream(), response).catch((error: unknown) => {
        if (errorCode(error) !== 'ERR_STREAM_PREMATURE_CLOSE') throw error;
      });
    },
  }),

  route('DELETE /api/admin/backup/{name}', {
    summary: 'Delete a backup',
    access: 'Admin',
    params,
    reply: noContent,
    handle: (call) => deleteBackup(call.command, call.params.name),
  }),
];
