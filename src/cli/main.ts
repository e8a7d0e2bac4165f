#!/usr/bin/env node
import { Command } from 'commander';
import { Refusal } from '../domain/refusal.ts';
import { errorMessage, isOutage, OperatorError } from '../platform/errors.ts';
import { COMMANDS } from './commands.ts';

async function adoptEnvFile(): Promise<void> {
  const { nearMisses, readEnvFile } = await import('../platform/env-file.ts');
  for (const warning of nearMisses(process.env)) console.error(`kith: ${warning}`);
  process.env = { ...readEnvFile('.env'), ...process.env };
}

const program = new Command('kith').description(
  'The event-sourced backend of a social network. Settings come from the environment or an .env file.',
);

try {
  const wanted = process.argv.slice(2).find((word) => Object.hasOwn(COMMANDS, word));
  if (wanted) await adoptEnvFile();
  for (const [name, { summary, load }] of Object.entries(COMMANDS))
    program.addCommand((name === wanted ? await load() : new Command(name)).description(summary));
  await program.parseAsync();
} catch (error) {
  const isExpected = error instanceof OperatorError || error instanceof Refusal || isOutage(error);
  console.error(isExpected ? `kith: ${errorMessage(error)}` : error);
  process.exitCode = 1;
}
