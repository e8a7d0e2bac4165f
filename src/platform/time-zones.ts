import { Temporal } from 'temporal-polyfill';

/**
 * The moment at which a zone's clocks show an ISO 8601 date and time. Of a time that they show twice, it is
 * the first; for one that they skip, there is none.
 */
export function momentInZone(localTime: string, timeZone: string): Date | undefined {
  const wanted = Temporal.PlainDateTime.from(localTime);
  const zoned = wanted.toZonedDateTime(timeZone);
  return zoned.toPlainDateTime().equals(wanted) ? new Date(zoned.epochMilliseconds) : undefined;
}

/** As the IANA database spells it, which most libraries insist on. `Intl` also takes short names such as `PST`. */
export function spellZone(timeZone: string): string {
  if (timeZone.length === 3) return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  return Temporal.Now.zonedDateTimeISO(timeZone).timeZoneId;
}
