import { APIError } from 'openai';
import { Unavailable } from '../errors.ts';
import type { Model } from './model.ts';
import { openAiClient } from './openai-client.ts';
import { readTurn } from './turn.ts';

/** An endpoint's own error text may quote the member's words or the key, so none of it is kept. */
function describeFailure(error: unknown, signal: AbortSignal): string {
  if (signal.aborted) return 'did not answer in time';
  if (error instanceof Unavailable) return error.message;
  if (!(error instanceof APIError)) return 'gave an answer that could not be read';
  return error.status ? `answered ${error.status}` : 'could not be reached, or reported an error';
}

export function connect(baseURL: string, model: string, apiKey: string | undefined): Model {
  const client = openAiClient(baseURL, apiKey);

  return async ({ messages, tools, mayCallTools, signal, onText }) => {
    try {
      const request = { model, messages, tools, ...(!mayCallTools && { tool_choice: 'none' as const }) };
      return await readTurn(
        await client.chat.completions.create({ ...request, stream: true }, { signal }),
        onText,
      );
    } catch (error) {
      throw new Unavailable(`The assistant's endpoint ${describeFailure(error, signal)}.`);
    }
  };
}
