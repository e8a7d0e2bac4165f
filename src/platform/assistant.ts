import type OpenAI from 'openai';
import { APIError } from 'openai';
import { Unavailable } from './errors.ts';
import { openAiClient } from './openai-client.ts';
import { perSettings, type Settings } from './settings.ts';

export type Message = OpenAI.ChatCompletionMessageParam;
export type ToolDefinition = OpenAI.ChatCompletionFunctionTool;
export type ToolCall = OpenAI.ChatCompletionMessageFunctionToolCall;

export interface Prompt {
  readonly messages: Message[];
  readonly tools: ToolDefinition[];
  readonly mayCallTools: boolean;
  readonly signal: AbortSignal;
  onText(text: string): void;
}

/** Streams one turn, and gives the tools that it calls for. Throws `Unavailable` unless the turn came whole. */
export type Model = (prompt: Prompt) => Promise<ToolCall[]>;

/** In characters, of text and tool calls together. */
const LONGEST_TURN = 32_000;

/** An endpoint's own error text may quote the member's words or the key, so none of it is kept. */
function describeFailure(error: unknown, signal: AbortSignal): string {
  if (signal.aborted) return 'did not answer in time';
  if (error instanceof Unavailable) return error.message;
  if (!(error instanceof APIError)) return 'gave an answer that could not be read';
  return error.status ? `answered ${error.status}` : 'could not be reached, or reported an error';
}

async function readTurn(
  chunks: AsyncIterable<OpenAI.ChatCompletionChunk>,
  onText: Prompt['onText'],
): Promise<ToolCall[]> {
  const calls = new Map<number, ToolCall>();
  let length = 0;
  let isWhole = false;
  for await (const { choices } of chunks) {
    const { delta, finish_reason } = choices[0] ?? {};
    for (const { index, id, function: piece } of delta?.tool_calls ?? []) {
      const call = calls.get(index) ?? {
        id: `call_${index}`,
        type: 'function',
        function: { name: '', arguments: '' },
      };
      call.id = id || call.id;
      call.function.name ||= piece?.name ?? '';
      call.function.arguments += piece?.arguments ?? '';
      calls.set(index, call);
      length += piece?.arguments?.length ?? 0;
    }
    length += delta?.content?.length ?? 0;
    if (length > LONGEST_TURN) throw new Unavailable(`went past ${LONGEST_TURN} characters`);
    if (delta?.content) onText(delta.content);
    isWhole ||= Boolean(finish_reason);
  }
  if (!isWhole) throw new Unavailable('broke off its answer');
  return [...calls.values()];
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
