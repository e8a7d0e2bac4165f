#!/usr/bin/env node
import { Command } from 'commander';
import { Refusal } from '../domain/refusal.ts';
import { nearMisses, readEnvFile } from '../platform/env-file.ts';
import { errorMessage, isOutage, OperatorError } from '../platform/errors.ts';
import { backupCommand } from './backup.ts';
import { doctorCommand } from './doctor/command.ts';
import { eventsCommand } from './events/command.ts';
import { keysCommand } from './keys.ts';
import { projectionsCommand } from './projections/command.ts';
import { restoreCommand } from './restore.ts';
import { seedCommand } from './seed/command.ts';
import { serveCommand } from './serve.ts';
import { usersCommand } from './users.ts';

const program = new Command('kith')
  .description(
    'The event-sourced backend of a social network. Settings come from the environment or an .env file.',
  )
  .addCommand(serveCommand)
  .addCommand(seedCommand)
  .addCommand(usersCommand)
  .addCommand(projectionsCommand)
  .addCommand(eventsCommand)
  .addCommand(backupCommand)
  .addCommand(restoreCommand)
  .addCommand(keysCommand)
  .addCommand(doctorCommand);

try {
  for (const warning of nearMisses(process.env)) console.error(`kith: ${warning}`);
  process.env = { ...readEnvFile('.env'), ...process.env };
  await program.parseAsync();
} catch (error) {
  const isExpected = error instanceof OperatorError || error instanceof Refusal || isOutage(error);
  console.error(isExpected ? `kith: ${errorMessage(error)}` : error);
  process.exitCode = 1;
}
