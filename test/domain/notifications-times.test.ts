import { expect } from 'chai';
import fc from 'fast-check';
import { daysNear, occasionsOf } from '../../src/domain/notifications/anniversaries.ts';
import { isQuiet, quietMinutesLeft } from '../../src/domain/notifications/quiet-hours.ts';

describe('quiet hours', () => {
  const hours = (timeZone, quietHoursStart = '22:00', quietHoursEnd = '07:00') => ({
    quietHoursEnabled: true,
    quietHoursStart,
    quietHoursEnd,
    timeZone,
  });
  const quietAt = (quiet, ...times) => times.map((time) => isQuiet(quiet, new Date(time)));

  it("go by the member's clock, across midnight, and include their start but not their end", () => {
    const times = ['21:59', '22:00', '23:00', '00:00', '06:00', '06:59', '07:00', '08:00'];
    expect(quietAt(hours('Asia/Kolkata'), ...times.map((time) => `2025-06-01T${time}+05:30`))).to.deep.equal([
      false,
      true,
      true,
      true,
      true,
      true,
      false,
      false,
    ]);
  });

  it('may lie within one day', () => {
    const times = ['12:59', '13:00', '14:29', '14:30', '01:00'].map((time) => `2025-06-01T${time}Z`);
    expect(quietAt(hours('UTC', '13:00', '14:30'), ...times)).to.deep.equal([
      false,
      true,
      true,
      false,
      false,
    ]);
  });

  it('end at seven on the mornings when the clocks change', () => {
    const newYork = hours('America/New_York');
    expect(quietAt(newYork, '2025-03-09T10:59Z', '2025-03-09T11:00Z')).to.deep.equal([true, false]);
    expect(quietAt(newYork, '2025-11-02T11:59Z', '2025-11-02T12:00Z')).to.deep.equal([true, false]);
  });

  it('cover both passes through a repeated hour, and may start in a skipped one', () => {
    const repeated = hours('America/New_York', '01:00', '02:00');
    expect(quietAt(repeated, '2025-11-02T05:30Z', '2025-11-02T06:30Z')).to.deep.equal([true, true]);
    const skipped = hours('America/New_York', '02:30', '04:00');
    expect(quietAt(skipped, '2025-03-09T06:59Z', '2025-03-09T07:00Z')).to.deep.equal([false, true]);
  });

  it('never apply when switched off, or when they end as they start', () => {
    expect(quietAt({ ...hours('UTC'), quietHoursEnabled: false }, '2025-06-01T23:00Z')).to.deep.equal([
      false,
    ]);
    expect(quietAt(hours('UTC', '23:00', '23:00'), '2025-06-01T23:00Z')).to.deep.equal([false]);
  });

  it('tell how long they still last', () => {
    expect(quietMinutesLeft(hours('UTC'), new Date('2025-06-01T23:15Z'))).to.equal(465);
  });
});

describe('occasions', () => {
  const member = {
    dateOfBirth: '1990-07-04',
    joinedAt: '2020-01-10T20:00:00Z',
    timeZone: 'Pacific/Auckland',
  };
  const at = (time, changes) => occasionsOf({ ...member, ...changes }, new Date(time));

  it("fall on the member's own day", () => {
    expect(at('2025-07-03T11:59Z')).to.deep.equal({});
    expect(at('2025-07-03T12:00Z')).to.deep.equal({ birthdayYear: 2025 });
    expect(at('2025-07-04T12:00Z')).to.deep.equal({});
    expect(at('2025-01-10T12:00+13:00')).to.deep.equal({});
    expect(at('2025-01-11T12:00+13:00')).to.deep.equal({ yearsAsMember: 5 });
  });

  it('do not include the day of joining itself, or a birthday that was never given', () => {
    expect(at(member.joinedAt, { dateOfBirth: null })).to.deep.equal({});
  });

  it('move 29 February to the 28th in other years', () => {
    const leap = { dateOfBirth: '2000-02-29', timeZone: 'UTC' };
    const days = ['2027-02-28', '2027-03-01', '2028-02-28', '2028-02-29', '2100-02-28'];
    expect(days.filter((day) => at(`${day}T12:00Z`, leap).birthdayYear)).to.deep.equal([
      '2027-02-28',
      '2028-02-29',
      '2100-02-28',
    ]);
  });

  it('are all among the days that are looked up', () => {
    const zones = fc.constantFrom('Pacific/Kiritimati', 'Etc/GMT+12', 'Asia/Kolkata', 'UTC');
    const lateFebruary = (year) =>
      fc.integer({ min: 0, max: 6 * 24 }).map((hour) => new Date(Date.UTC(year, 1, 26, hour)));
    const nows = fc.constantFrom(2027, 2028).chain(lateFebruary);
    const joinings = fc.constantFrom(2023, 2024).chain(lateFebruary);
    let found = 0;
    const holds = fc.property(zones, joinings, nows, (timeZone, joined, now) => {
      const joinedAt = joined.toISOString();
      const occasions = occasionsOf({ dateOfBirth: joinedAt.slice(0, 10), joinedAt, timeZone }, now);
      if (Object.keys(occasions).length === 0) return;
      found++;
      expect(daysNear(now)).to.include(joinedAt.slice(5, 10));
    });
    fc.assert(holds, { seed: 1, numRuns: 1000 });
    expect(found).to.be.above(100);
  });
});
