import { Command } from 'commander';

export const eventsCommand: Command = new Command('events');
