import * as CalendarLink from '../../domain/events/calendar-link.ts';
import { forbidden, notFound } from '../../domain/refusal.ts';
import { id } from '../../domain/schema.ts';
import { publicUrl } from '../../platform/settings.ts';
import { findAddressee } from '../../projections/accounts/queries.ts';
import type { AnyCommand, Command } from '../engine/command.ts';
import { execute, stateOf } from '../engine/execute.ts';

const PURPOSE = 'calendar';

export async function calendarLinkOf({ services, actorId, origin }: Command): Promise<string> {
  if (origin.impersonatorId) throw forbidden('This address would outlast the impersonation.');
  const signature = services.signer.sign(
    PURPOSE,
    actorId,
    await stateOf(services, CalendarLink.stream(actorId)),
  );
  return `${publicUrl(services.settings)}/api/Events/calendar.ics?token=${actorId}.${signature}`;
}

export async function withdrawCalendarLink(command: Command): Promise<void> {
  await execute(command, CalendarLink.stream(command.actorId), () => CalendarLink.withdraw(command.actorId));
}

/** Gives the id of the member whose link this is. */
export async function readCalendarToken({ services }: AnyCommand, token: string): Promise<string> {
  const [memberId = '', signature = ''] = token.split('.');
  const isGood =
    id.safeParse(memberId).success &&
    services.signer.isGenuine(
      signature,
      PURPOSE,
      memberId,
      await stateOf(services, CalendarLink.stream(memberId)),
    ) &&
    (await findAddressee(services.db, { id: memberId }));
  if (!isGood) throw notFound('Calendar');
  return memberId;
}
