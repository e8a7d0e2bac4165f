import { randomUUID } from 'node:crypto';
import { expect } from 'chai';
import { takesIdempotencyKey } from '../../src/api/http/route.ts';
import { routes } from '../support/client.ts';
import { requestTo } from './access-requests.ts';
import { isForStaff, nameOf } from './inputs.ts';
import { useFencedService } from './outward.ts';
import { castOf, isDisruptive, isHeavy, THINGS } from './things.ts';

describe('every write, retried after its answer was lost', () => {
  const { service, outwardValue } = useFencedService();
  let cast;
  before(async () => {
    cast = { ...(await castOf(service)), outwardValue };
  });

  async function eventsAfter(position, requestId) {
    const records = await service.services.store.readAll(position, 1000);
    return records.filter(({ metadata }) => metadata.requestId === requestId && !metadata.causeId);
  }

  for (const route of routes.filter((each) => takesIdempotencyKey(each) && !isHeavy(each))) {
    it(nameOf(route), async () => {
      const own = isDisruptive(route)
        ? { owner: await service.member(), partner: await service.member() }
        : {};
      const { owner, admin } = { ...cast, ...own };
      const { thing, send } = requestTo(route, { ...cast, ...own });
      const value = await THINGS[thing?.meaning]?.({ ...cast, ...own }, !route.path.endsWith('/publish'));
      const headers = { 'idempotency-key': randomUUID() };
      const attempt = async () => {
        const before = await service.services.store.head();
        const answer = await send(isForStaff(route) ? admin : owner, { value, headers });
        return { ...answer, events: await eventsAfter(before, answer.headers.get('x-request-id')) };
      };

      const first = await attempt();
      await service.sql('update vault_answers set status = null, sealed_body = null');
      const second = await attempt();
      expect(second.events.map(({ type }) => type)).to.deep.equal([]);
      const hasEndedSession = second.status === 401;
      if (!hasEndedSession) expect(second.status < 300, second.error?.message).to.equal(first.status < 300);
    });
  }
});
