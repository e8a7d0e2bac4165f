import type { DomainEvent } from '../../domain/events.ts';
import type { AnyCommand } from '../engine/command.ts';
import { refuseBlocked } from './blocklists.ts';
import { limitNewcomer } from './newcomers.ts';
import { refuseGraveText } from './text-screening.ts';

/** Holds a request to the blocklists, screening and the newcomer limits. Jobs and the command line are free of them. */
export function fromClient<Request extends AnyCommand>(command: Request): Request {
  async function check(events: readonly DomainEvent[]): Promise<void> {
    for (const event of events) {
      refuseBlocked(command.services.settings, event);
      await refuseGraveText(command.services, event);
    }
    await limitNewcomer(command, events);
  }
  return { ...command, check };
}
