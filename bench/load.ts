import autocannon from 'autocannon';
import { cpuMs } from './processes.ts';

const CONNECTIONS = 32;
/** Every status is checked, and the body of one response in this many. */
const CHECK_ONE_IN = 20;

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

/**
 * Loads a server for some seconds, waits for the background work that this caused, and gives the cost.
 * `next()` gives `{member, method, path, body, status, isRight}` for each request.
 */
export async function runLoad({ url, pids, settled }, next, seconds, connections = CONNECTIONS) {
  const wrong = [];
  let answered = 0;
  function setupRequest(request, context) {
    context.call = next();
    const { member, method = 'GET', path, body } = context.call;
    const headers = {
      ...(member && { authorization: `Bearer ${member.token}` }),
      ...(body && { 'content-type': 'application/json' }),
    };
    return { ...request, method, path, headers, body: body && JSON.stringify(body) };
  }
  function onResponse(status, body, { call }) {
    const isChecked = answered++ % CHECK_ONE_IN === 0;
    const isRight = status === (call.status ?? 200) && (!isChecked || call.isRight(JSON.parse(body).data));
    if (!isRight) wrong.push(`${call.path} answered ${status} ${body.slice(0, 300)}`);
  }

  const before = pids.map((pid) => cpuMs([pid]));
  const result = await autocannon({
    url,
    connections,
    duration: seconds,
    requests: [{ setupRequest, onResponse }],
  });
  await settled?.();
  if (wrong.length + result.errors > 0)
    throw new Error(`${wrong.length} wrong answers and ${result.errors} failures. ${wrong[0]}`);

  const shares = pids.map((pid, index) => (cpuMs([pid]) - before[index]) / answered);
  const { p50, p99 } = result.latency;
  return { cpuMs: shares.reduce((a, b) => a + b), shares, perSecond: answered / result.duration, p50, p99 };
}

/**
 * The median round by cost, after a warm-up. A machine's speed drifts by the minute, so each round is held against
 * the yardstick as it runs just before and just after.
 */
export async function measure(server, next, { seconds, rounds, bareMs, warmUp }) {
  // V8 goes on compiling for some ten seconds.
  await runLoad(server, next, warmUp);
  const results = [];
  let before = await bareMs();
  for (let round = 0; round < rounds; round++) {
    const result = await runLoad(server, next, seconds);
    const after = await bareMs();
    results.push({ ...result, cost: result.cpuMs / ((before + after) / 2) });
    before = after;
  }
  return results.find(({ cost }) => cost === median(results.map((each) => each.cost)));
}
