import type { ServerResponse } from 'node:http';
import { overloaded } from '../platform/http/overload.ts';
import type { Settings } from '../platform/settings.ts';
import type { Services } from '../services.ts';
import { failure, type Problem, problemOf } from './problems.ts';

export function send(response: ServerResponse, { status, body }: { status: number; body: string }): void {
  if (body !== '') response.setHeader('Content-Type', 'application/json; charset=utf-8');
  response.statusCode = status;
  response.end(body);
}

export function sendFailure(
  { logger, storage, settings }: Services,
  response: ServerResponse,
  requestId: string,
  error: unknown,
  asPage?: (problem: Problem, settings: Settings) => (response: ServerResponse) => void,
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
  if (asPage) asPage(problem, settings)(response);
  else send(response, failure(problem));
}
