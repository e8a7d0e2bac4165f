import type { Command } from 'commander';

interface Listing {
  readonly summary: string;
  load(): Promise<Command>;
}

/** Each is loaded only when it is run, since most of them import the whole service. */
export const COMMANDS: Readonly<Record<string, Listing>> = {
  serve: {
    summary: 'run the service',
    load: async () => (await import('./serve.ts')).serveCommand,
  },
  seed: {
    summary: 'fill an empty service with sample members and a week of their posts',
    load: async () => (await import('./seed/command.ts')).seedCommand,
  },
  import: {
    summary: "bring in a community's members, friendships and posts from CSV files",
    load: async () => (await import('./import/command.ts')).importCommand,
  },
  users: {
    summary: "manage members' roles, and rescue or remove their accounts",
    load: async () => (await import('./users.ts')).usersCommand,
  },
  projections: {
    summary: 'inspect, rebuild and verify the read models',
    load: async () => (await import('./projections/command.ts')).projectionsCommand,
  },
  events: {
    summary: 'read the log, for analysis',
    load: async () => (await import('./events/command.ts')).eventsCommand,
  },
  backup: {
    summary: 'write the log, the vault and the media to one archive, while serving or not',
    load: async () => (await import('./backup.ts')).backupCommand,
  },
  restore: {
    summary:
      'fill empty stores from a backup and its later history, given the MASTER_KEY that it was made with',
    load: async () => (await import('./restore.ts')).restoreCommand,
  },
  keys: {
    summary: "change the service's secrets",
    load: async () => (await import('./keys.ts')).keysCommand,
  },
  doctor: {
    summary: 'check the settings, the stores, ffmpeg and lag, and say what to do',
    load: async () => (await import('./doctor/command.ts')).doctorCommand,
  },
};
