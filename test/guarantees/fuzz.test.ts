import { expect } from 'chai';
import fc from 'fast-check';
import { hubs } from '../../src/realtime/index.ts';
import { routes } from '../support/client.ts';
import { connect } from '../support/hubs.ts';
import { cutOff, jpeg } from '../support/media.ts';
import { knownValuesFor, requestsTo, spoiled } from './fuzz-requests.ts';
import { valuesOf } from './fuzz-values.ts';
import { isForStaff, jsonSchemaOf, nameOf } from './inputs.ts';
import { useFencedService } from './outward.ts';
import { isLongRun, runs, seed } from './runs.ts';
import { castOf, isDisruptive, isHeavy } from './things.ts';

const REQUESTS_A_ROUTE = 3;

/** Without aliases, which share their route's schemas and handler. */
const declared = routes.filter((route) => route === routes.find(({ handle }) => handle === route.handle));

/** These answer 503 because the feature is left unconfigured. */
const UNCONFIGURED = /external-login|ai-agent|close-account|change-password|disable-2fa/;

describe(`no 500 (seed ${seed})`, function () {
  this.timeout(runs(60_000));
  const { service, outwardValue } = useFencedService();
  const tally = { sent: 0, accepted: 0 };
  let cast, files;

  before(async () => {
    cast = { ...(await castOf(service)), outwardValue };
    const photo = await jpeg();
    files = [photo, photo, cutOff(photo), Buffer.alloc(0), Buffer.from('Hello'), undefined];
  });

  async function castFor(route) {
    const { owner, admin } = cast;
    if (!isDisruptive(route)) return { ...cast, caller: isForStaff(route) ? admin : owner };
    if (isForStaff(route)) return { ...cast, partner: await service.member(), caller: await service.staff() };
    const member = await service.member();
    return { ...cast, owner: member, caller: member };
  }

  function sample(arbitrary, name, count) {
    const offset = [...name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 2 ** 30, 0);
    return fc.sample(fc.noBias(arbitrary), { seed: seed + offset, numRuns: count });
  }

  // The client holds every answer to the route's documented statuses and schema, and refuses a 500.
  for (const route of isLongRun ? routes : declared.filter((each) => !isHeavy(each))) {
    it(nameOf(route), async () => {
      const players = await castFor(route);
      const takesInput =
        route.body || route.files || route.query || route.reply.query || route.path.includes('{');
      const count = takesInput && !isHeavy(route) ? runs(REQUESTS_A_ROUTE) : 1;
      for (const { address, body, headers, shown } of sample(
        await requestsTo(route, players, files),
        nameOf(route),
        count,
      )) {
        const said = `${address.slice(0, 300)} with ${shown}`;
        const { status } = await players.caller.call(route.method, address, body, headers).catch((error) => {
          const cause = service.logs.findLast(({ level }) => level >= 50)?.err?.stack;
          throw new Error(`${said}\n${error.message}\n${cause}`);
        });
        if (!UNCONFIGURED.test(route.path)) expect(status, said).to.be.below(500);
        tally.sent++;
        if (status < 300) tally.accepted++;
        if (route.path.includes('ApplicationSettings')) await cast.admin.delete('/api/ApplicationSettings');
      }
    });
  }

  for (const { paths, methods } of hubs) {
    for (const [name, method] of Object.entries(methods)) {
      it(`${name} on ${paths[0]}`, async () => {
        const schema = jsonSchemaOf(method.args(service.services.settings));
        const names = Object.keys(schema.properties);
        const known = await knownValuesFor({ path: paths[0] }, names, { ...cast, caller: cast.owner });
        const valid = valuesOf(schema, '', known);
        const hub = await connect(cast.owner, paths[0]);
        for (const values of sample(
          fc.oneof(
            valid,
            spoiled(valid, schema.properties, () => false),
          ),
          name,
          runs(6),
        )) {
          const outcome = await hub.invoke(name, ...names.map((each) => values[each] ?? null)).then(
            (result) => method.result?.safeParse(result).error?.message ?? 'done',
            (error) => error.message,
          );
          expect(outcome, JSON.stringify(values)).to.match(
            /^(done|VALIDATION_ERROR|NOT_FOUND|FORBIDDEN|CONFLICT)/,
          );
        }
        await hub.stop();
      });
    }
  }

  it('got a good share of its requests past validation, and has stopped no projection', async () => {
    expect(tally.accepted / tally.sent).to.be.within(0.25, 0.9);
    await service.settled();
  });
});
