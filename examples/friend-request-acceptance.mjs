// What becomes of friend requests, and how long does a yes take?
//
//   kith events replay examples/friend-request-acceptance.mjs --since 2025-01-01
//
// With --since, an answer counts only if its request was sent from then on.

const HOUR_MS = 60 * 60 * 1000;

const OUTCOMES = {
  FriendRequestAccepted: 'accepted',
  FriendRequestDeclined: 'declined',
  FriendRequestCancelled: 'cancelled',
};

const rounded = (number) => Math.round(number * 10) / 10;

function median(numbers) {
  const sorted = numbers.toSorted((one, other) => one - other);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

export default {
  initial: {
    counts: { sent: 0, accepted: 0, declined: 0, cancelled: 0 },
    pendingSince: new Map(),
    hoursToAccept: [],
  },

  // Two members share one stream, and it has at most one pending request.
  reduce(state, { type, stream, time }) {
    const { counts, pendingSince, hoursToAccept } = state;
    const outcome = OUTCOMES[type];
    if (type === 'FriendRequestSent') {
      counts.sent++;
      pendingSince.set(stream, Date.parse(time));
    } else if (outcome && pendingSince.has(stream)) {
      counts[outcome]++;
      if (outcome === 'accepted') hoursToAccept.push((Date.parse(time) - pendingSince.get(stream)) / HOUR_MS);
      pendingSince.delete(stream);
    }
    return state;
  },

  result: ({ counts, pendingSince, hoursToAccept }) => ({
    ...counts,
    pending: pendingSince.size,
    percentAccepted: counts.sent > 0 ? rounded((100 * counts.accepted) / counts.sent) : null,
    medianHoursToAccept: counts.accepted > 0 ? rounded(median(hoursToAccept)) : null,
  }),
};
