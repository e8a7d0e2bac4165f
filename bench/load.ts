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
export async function runLoad({ url, pids, settled }, next, seconds) {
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
    connections: CONNECTIONS,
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

/** The median round by cost, after a warm-up. */
export async function measure(server, next, { seconds, rounds }) {
  await runLoad(server, next, Math.min(seconds, 3));
  const results = [];
  for (let round = 0; round < rounds; round++) results.push(await runLoad(server, next, seconds));
  return results.find((result) => result.cpuMs === median(results.map((each) => each.cpuMs)));
}
