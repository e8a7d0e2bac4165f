import type OpenAI from 'openai';
import { Unavailable } from '../errors.ts';

export type ToolCall = OpenAI.ChatCompletionMessageFunctionToolCall;

/** With every field that the endpoint sent: some refuse to go on unless they get their own back. */
export interface Turn {
  readonly role: 'assistant';
  readonly content: string | null;
  readonly tool_calls: ToolCall[];
}

type Fields = Record<string, unknown>;
type CallPiece = OpenAI.ChatCompletionChunk.Choice.Delta.ToolCall;

/** In characters, of text and tool calls together. */
const LONGEST_TURN = 32_000;
/** The same, with the model's reasoning and the JSON around each piece. */
const LONGEST_STREAM = 4_000_000;
const CUT_SHORT = ['length', 'content_filter', 'insufficient_system_resource', 'error'];

/** Text and lists arrive in pieces. Anything else comes whole. */
function append(fields: Fields, pieces: Fields): void {
  for (const [name, piece] of Object.entries(pieces)) {
    const soFar = fields[name];
    if (typeof soFar === 'string' && typeof piece === 'string') fields[name] = soFar + piece;
    else if (Array.isArray(soFar) && Array.isArray(piece)) soFar.push(...piece);
    else if (piece !== null) fields[name] = piece;
  }
}

class Calls {
  readonly all: ToolCall[] = [];
  readonly #latestAt = new Map<number, ToolCall>();

  add({ index, id, type: _, function: piece, ...others }: CallPiece): void {
    const latest = this.#latestAt.get(index);
    // Gemini gives parallel calls one index, and at times no id.
    const isAnother = id ? id !== latest?.id : piece?.name && latest?.function.arguments.endsWith('}');
    const call = latest && !isAnother ? latest : this.#begin(id);
    this.#latestAt.set(index, call);
    Object.assign(call, others);
    call.function.name ||= piece?.name ?? '';
    call.function.arguments += piece?.arguments ?? '';
  }

  #begin(id: string | undefined): ToolCall {
    const call: ToolCall = {
      id: id || `call_${this.all.length}`,
      type: 'function',
      function: { name: '', arguments: '' },
    };
    this.all.push(call);
    return call;
  }
}

/** Throws `Unavailable` unless the turn came whole. */
export async function readTurn(
  chunks: AsyncIterable<OpenAI.ChatCompletionChunk>,
  onText: (text: string) => void,
): Promise<Turn> {
  const fields: Fields = {};
  const calls = new Calls();
  let length = 0;
  let streamed = 0;
  let ending: string | undefined;
  for await (const { choices } of chunks) {
    const { delta = {}, finish_reason } = choices[0] ?? {};
    const { role: _, tool_calls, ...pieces } = delta ?? {};
    append(fields, pieces);
    for (const piece of tool_calls ?? []) {
      calls.add(piece);
      length += piece.function?.arguments?.length ?? 0;
    }
    length += pieces.content?.length ?? 0;
    streamed += JSON.stringify(delta).length;
    if (length > LONGEST_TURN) throw new Unavailable(`went past ${LONGEST_TURN} characters`);
    if (streamed > LONGEST_STREAM) throw new Unavailable('reasoned for too long');
    if (pieces.content) onText(pieces.content);
    ending ||= finish_reason ?? undefined;
  }
  if (!ending) throw new Unavailable('broke off its answer');
  if (CUT_SHORT.includes(ending)) throw new Unavailable(`cut its answer short (${ending})`);
  return {
    ...fields,
    role: 'assistant',
    content: String(fields.content ?? '') || null,
    tool_calls: calls.all,
  };
}
