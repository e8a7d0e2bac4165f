import { randomUUID } from 'node:crypto';
import { newCommand } from '../commands/engine/command.ts';
import { fromClient } from '../commands/moderation/checks.ts';
import { invalid, notFound } from '../domain/refusal.ts';
import { requireOpenFor } from '../operations/admission.ts';
import { requireKnownField } from '../wire/field-names.ts';
import { parseInput, withoutBlanks } from '../wire/input.ts';
import { problemOf } from '../wire/problems.ts';
import type { EventSchemas, Hub, HubContext } from './hub.ts';
import type { Connection } from './signalr/connection.ts';
import type { Invocation } from './signalr/protocol.ts';

async function run(
  { services, presence }: HubContext<EventSchemas>,
  hub: Hub,
  connection: Connection,
  invocation: Invocation,
  requestId: string,
): Promise<unknown> {
  const { settings, limits } = services;
  await limits.require({ name: 'hub', limit: settings.RATE_LIMIT_HUB, seconds: 60 }, connection.caller.id);

  requireOpenFor(settings, connection.caller, '/hubs');

  const wanted = invocation.target.toLowerCase();
  const [, method] = Object.entries(hub.methods ?? {}).find(([name]) => name.toLowerCase() === wanted) ?? [];
  if (!method || invocation.wantsStream) throw notFound(`Method ${invocation.target}`);

  const schema = method.args(settings);
  const names = Object.keys(schema.shape);
  if (invocation.arguments.length > names.length)
    throw invalid('arguments', `This method takes ${names.length}.`);
  const given = names.map((name, index) => [name, withoutBlanks(invocation.arguments[index], null)] as const);
  const args = parseInput(schema, withoutBlanks(Object.fromEntries(given), null), 'arguments');
  for (const [name, value] of given) requireKnownField(schema.shape[name], value);

  const command = fromClient(
    newCommand(services, connection.caller.id, {
      commandId: requestId,
      requestId,
      impersonatorId: connection.caller.impersonatorId,
    }),
  );
  return method.handle({
    args: args as never,
    command,
    connection,
    presence,
    view: command.view,
    platform: services,
  });
}

/** Runs a hub method. A failure reaches the client as "CODE: message", with the codes that routes use. */
export async function invoke(
  context: HubContext<EventSchemas>,
  hub: Hub,
  connection: Connection,
  invocation: Invocation,
): Promise<unknown> {
  const requestId = randomUUID();
  try {
    return await run(context, hub, connection, invocation, requestId);
  } catch (error) {
    const { code, message } = problemOf(error);
    if (code === 'INTERNAL_ERROR')
      context.services.logger.error({ err: error, requestId }, 'hub method failed');
    throw new Error(`${code}: ${message}`);
  }
}
