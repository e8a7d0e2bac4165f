import type OpenAI from 'openai';
import { APIError } from 'openai';
import { Unavailable } from '../errors.ts';
import { perSettings, type Settings } from '../settings.ts';
import { openAiClient } from './openai-client.ts';
import { readTurn, type Turn } from './turn.ts';

export type Message = OpenAI.ChatCompletionMessageParam;
export type ToolDefinition = OpenAI.ChatCompletionFunctionTool;
export type { ToolCall } from './turn.ts';

export interface Prompt {
  readonly messages: Message[];
  readonly tools: ToolDefinition[];
  readonly mayCallTools: boolean;
  readonly signal: AbortSignal;
  onText(text: string): void;
}

/** Streams one turn. Throws `Unavailable` unless it came whole. */
export type Model = (prompt: Prompt) => Promise<Turn>;

/** An endpoint's own error text may quote the member's words or the key, so none of it is kept. */
function describeFailure(error: unknown, signal: AbortSignal): string {
  if (signal.aborted) return 'did not answer in time';
  if (error instanceof Unavailable) return error.message;
  if (!(error instanceof APIError)) return 'gave an answer that could not be read';
  return error.status ? `answered ${error.status}` : 'could not be reached, or reported an error';
}

function connect(baseURL: string, model: string, apiKey: string | undefined): Model {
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

/** Throws `Unavailable` without an address: the client would otherwise send members' text to its maker's. */
export const requireModel: (settings: Settings) => Model = perSettings(
  ({ AI_BASE_URL, AI_MODEL, AI_API_KEY }) => {
    if (AI_BASE_URL && AI_MODEL) return connect(AI_BASE_URL, AI_MODEL, AI_API_KEY);
    const missing = [!AI_BASE_URL && 'AI_BASE_URL', !AI_MODEL && 'AI_MODEL'].filter(Boolean);
    throw new Unavailable(`The assistant is not set up: it needs ${missing.join(' and ')}.`);
  },
);
