import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { Request, Response } from 'express';
import { newCommand, type Services } from '../../commands/command.ts';
import { type Attempt, answerOnce } from '../../commands/idempotency.ts';
import type { Caller } from '../../commands/sessions.ts';
import { Refusal } from '../../domain/refusal.ts';
import { SECOND } from '../../platform/clock.ts';
import { overloaded } from '../../platform/overload.ts';
import { perSettings } from '../../platform/settings.ts';
import { label } from '../shapes/fields.ts';
import { parseInput } from '../shapes/input.ts';
import { failure, problemOf } from '../shapes/problems.ts';
import { admit, clientAddress } from './admission.ts';
import { receive } from './body.ts';
import { pagingOf } from './lists.ts';
import type { Answer, Reply, Writer } from './replies.ts';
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
    receive(request, response, route, services.settings),
  );
  try {
    const body = schemas.body && readBody(schemas.body, received.body, files.length > 0);
    const paging = pagingOf(query);
    const device = {
      userAgent: headers['user-agent']?.slice(0, 300),
      address: clientAddress(request, services.settings),
    };

    const handle = async ({ commandId, ...retryable }: Attempt): Promise<Answer | Writer> => {
      const origin = { commandId, requestId, impersonatorId: caller?.impersonatorId };
      const command = newCommand(services, caller?.id, origin, retryable);
      const call = { params, query, body, files, paging, caller, command, device, headers };
      return route.reply.answer(
        await route.handle({ ...call, view: command.view, platform: services }),
        paging,
      );
    };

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

function send(response: ServerResponse, { status, body }: Answer): void {
  if (body !== '') response.setHeader('Content-Type', 'application/json; charset=utf-8');
  response.statusCode = status;
  response.end(body);
}

export function sendFailure(
  { logger, storage, settings }: Services,
  response: ServerResponse,
  requestId: string,
  error: unknown,
  reply?: Reply<never>,
): void {
  storage.note(error);
  const problem = problemOf(error);
  if (problem.code === 'INTERNAL_ERROR') logger.error({ err: error, requestId }, 'request failed');
  if (problem.code === 'SERVICE_UNAVAILABLE' && error !== overloaded) {
    logger.warn({ err: error, requestId }, 'request put off');
  }
  if (response.headersSent) return void response.destroy();
  if (problem.retryAfter) response.setHeader('Retry-After', problem.retryAfter);
  if (problem.code === 'UNAUTHORIZED') response.setHeader('WWW-Authenticate', 'Bearer');
  if (reply?.failure) reply.failure(problem, settings)(response);
  else send(response, failure(problem));
}

/** Takes a request through everything that routes have in common. */
export function serveRoute(
  services: Services,
  route: Route,
): (request: Request, response: Response) => Promise<void> {
  const schemasFor = perSettings((settings) => inputSchemas(route, settings));
  const mayBeShed = !NEVER_SHED.includes(route.path);

  return async (request, response) => {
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
      sendFailure(services, response, requestId, error, route.reply);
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
