/** What a calendar and a clock show in a time zone, as YYYY-MM-DD and HH:mm. */
export function localTime(moment: Date, timeZone: string): { date: string; time: string } {
  // Swedish writes dates and times as ISO 8601 does.
  const written = moment.toLocaleString('sv-SE', { timeZone });
  return { date: written.slice(0, 10), time: written.slice(11, 16) };
}
