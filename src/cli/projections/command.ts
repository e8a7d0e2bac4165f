import { Command } from 'commander';

export const projectionsCommand: Command = new Command('projections');
