import { event, id } from './schema.ts';

export const STREAM = 'log';

export const events = {
  LogStarted: event({
    summary: 'The first event. It ties the log to the vault that holds its keys.',
    facts: { logId: id },
  }),
};
