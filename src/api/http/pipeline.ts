import { randomUUID } from 'node:crypto';
import type { Request, Response } from 'express';
import { newCommand } from '../../commands/engine/command.ts';
import { type Attempt, answerOnce } from '../../commands/engine/idempotency.ts';
import { fromClient } from '../../commands/moderation/checks.ts';
import { Refusal } from '../../domain/refusal.ts';
import type { Caller } from '../../operations/accounts/authentication.ts';
import { clientAddress } from '../../operations/admission.ts';
import { SECOND } from '../../platform/clock.ts';
import { memoize } from '../../platform/memoize.ts';
import type { Database } from '../../platform/postgres/database.ts';
import type { Settings } from '../../platform/settings.ts';
import type { Services } from '../../services.ts';
import { label } from '../../wire/fields.ts';
import { parseInput } from '../../wire/input.ts';
import { failure, problemOf } from '../../wire/problems.ts';
import { send, sendFailure } from '../../wire/responses.ts';
import { admit } from './admit.ts';
import { receive } from './body.ts';
import { pagingOf } from './lists.ts';
import type { Answer, Writer } from './replies.ts';
import { type Route, takesIdempotencyKey } from './route.ts';
import { type InputSchemas, inputSchemas, readAddress, readBody } from './validation.ts';

interface Exchange {
  readonly request: Request;
  readonly response: Response;
  readonly requestId: string;
  readonly caller: Caller | undefined;
}

/** These must answer however busy the node is. */
const NEVER_SHED = ['/api/health', '/metrics'];

export const idempotencyKey = label(255);

/** Writes to one thing share a queue, and so do one member's other requests. */
function queueKeyOf({ method }: Route, params: object, caller: Caller | undefined): string | undefined {
  const [target] = method === 'GET' ? [] : Object.values(params);
  return target === undefined || target === caller?.id ? caller?.id : `at ${target}`;
}

async function run(
  services: Services,
  route: Route,
  schemas: InputSchemas,
  exchange: Exchange,
): Promise<Answer | Writer> {
  const { request, response, requestId, caller } = exchange;
  const { headers } = request;
  const { params, query } = readAddress(schemas, { params: request.params, query: request.query }, caller);
  const { files, discard, ...received } = await services.workload.setAside(
    receive(request, response, route, services, caller?.id ?? 'anonymous'),
  );
  try {
    const body = schemas.body && readBody(schemas.body, received.body, files.length > 0);
    const paging = pagingOf(query);
    const device = {
      userAgent: headers['user-agent']?.slice(0, 300),
      address: clientAddress(request, services.settings),
    };

    const answer = async ({ commandId, ...retryable }: Attempt): Promise<Answer | Writer> => {
      const origin = { commandId, requestId, impersonatorId: caller?.impersonatorId };
      const command = fromClient(newCommand(services, caller?.id, origin, retryable));
      const handleOn = async (db: Database): Promise<unknown> =>
        route.handle({
          params,
          query,
          body,
          files,
          paging,
          caller,
          command,
          device,
          headers,
          view: { ...command.view, db },
          platform: services,
        });
      const result = await (route.method === 'GET'
        ? services.replicas.read(handleOn)
        : handleOn(services.db));
      return route.reply.answer(result, paging);
    };
    const handle = (attempt: Attempt): Promise<Answer | Writer> =>
      services.workload.inQueue(queueKeyOf(route, params, caller), () => answer(attempt));

    const key = headers['idempotency-key'];
    if (!caller || !key || !takesIdempotencyKey(route))
      return await handle({ commandId: requestId, since: services.core.position });
    const fingerprint = JSON.stringify([
      route.method,
      route.path,
      params,
      query,
      body,
      files.map(({ sha256 }) => sha256),
    ]);
    const keyed = {
      memberId: caller.id,
      key: parseInput(idempotencyKey, key, 'Idempotency-Key'),
      fingerprint,
    };
    return await answerOnce<Writer>(services, keyed, (attempt) =>
      handle(attempt).catch((error: unknown) => refusalAsAnswer(error, route, attempt)),
    );
  } finally {
    await discard();
  }
}

/** A refusal is an answer like any other, to be given again. A fault is not: the retry runs afresh. */
function refusalAsAnswer(error: unknown, { reply }: Route, { stored = [] }: Attempt): Answer {
  if (!(error instanceof Refusal)) throw error;
  // What stands in the way may be the request's own work, as when it has deleted what it now cannot find.
  return (stored.length > 0 && reply.fixedAnswer) || failure(problemOf(error));
}

/** Takes a request through everything that routes have in common. */
export function serveRoute(
  services: Services,
  route: Route,
): (request: Request, response: Response) => Promise<void> {
  const schemasFor = memoize((settings: Settings) => inputSchemas(route, settings));
  const mayBeShed = !NEVER_SHED.includes(route.path);

  return async (request, response) => {
    if (mayBeShed) services.db.activity.note();
    const started = performance.now();
    const requestId = randomUUID();
    response.setHeader('X-Request-Id', requestId);
    response.setHeader('Cache-Control', 'no-store');
    response.setHeader('X-Content-Type-Options', 'nosniff');

    let caller: Caller | undefined;
    try {
      const answer = await services.workload.carry(mayBeShed, async () => {
        caller = await admit(services, request, response, route);
        return run(services, route, schemasFor(services.settings), { request, response, requestId, caller });
      });
      if (typeof answer === 'function') await answer(response);
      else send(response, answer);
    } catch (error) {
      sendFailure(services, response, requestId, error, route.reply.failure);
    }
    // The route's pattern, never the address as sent: that can hold tokens and what members searched for.
    const { method } = request;
    const status = response.statusCode;
    const elapsed = performance.now() - started;
    services.metrics.requests.observe({ method, route: route.path, status }, elapsed / SECOND);
    services.logger.info(
      { requestId, method, route: route.path, status, ms: Math.round(elapsed), userId: caller?.id },
      'request',
    );
  };
}
