import { Command } from 'commander';

export const backupCommand: Command = new Command('backup');
export const restoreCommand: Command = new Command('restore');
