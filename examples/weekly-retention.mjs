// Of the members who signed up in a week, how many were active in it and in each week after it?
//
//   kith events replay examples/weekly-retention.mjs
//
// Weeks start on Monday in UTC. To be active is to sign in, renew a token or do anything that is logged.

const WEEK_MS = 7 * 24 * 60 * 60 * 1000;
const FIRST_MONDAY = Date.parse('1970-01-05');

const weekOf = (time) => Math.floor((Date.parse(time) - FIRST_MONDAY) / WEEK_MS);
const mondayOf = (week) => new Date(FIRST_MONDAY + week * WEEK_MS).toISOString().slice(0, 10);

function whoActed({ type, data, metadata }) {
  if (metadata.impersonatorId || metadata.causeId) return undefined;
  return type === 'MemberRegistered' || type === 'MemberSeen' ? data.memberId : metadata.actorId;
}

export default {
  initial: { members: new Map(), lastWeek: 0 },

  reduce(state, event) {
    const week = weekOf(event.time);
    if (event.type === 'MemberRegistered') {
      state.members.set(event.data.memberId, { joinedIn: week, activeIn: new Set() });
    }
    state.members.get(whoActed(event))?.activeIn.add(week);
    state.lastWeek = Math.max(state.lastWeek, week);
    return state;
  },

  result({ members, lastWeek }) {
    const cohorts = new Map();
    for (const { joinedIn, activeIn } of members.values()) {
      const counts = cohorts.get(joinedIn) ?? new Array(lastWeek - joinedIn + 1).fill(0);
      cohorts.set(
        joinedIn,
        counts.map((count, weeksLater) => count + Number(activeIn.has(joinedIn + weeksLater))),
      );
    }
    return [...cohorts]
      .sort(([one], [other]) => one - other)
      .map(([week, active]) => ({
        week: mondayOf(week),
        members: active[0],
        active,
        percent: active.map((count) => Math.round((100 * count) / active[0])),
      }));
  },
};
