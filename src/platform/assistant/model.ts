import type OpenAI from 'openai';
import type { Turn } from './turn.ts';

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
