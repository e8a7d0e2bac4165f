import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const chunk = (delta, finish_reason = null) => ({
  id: 'chatcmpl-1',
  object: 'chat.completion.chunk',
  choices: [{ index: 0, delta, finish_reason }],
});

/** A turn of the model's. A piece that is a promise holds back those after it. */
export const says = (...pieces) => [
  ...pieces.map((piece) => (typeof piece === 'string' ? chunk({ content: piece }) : piece)),
  chunk({}, 'stop'),
];

/** A turn that calls tools, each given as `[name, input]`. Their arguments come in two pieces. */
export const calls = (...wanted) => [
  ...wanted.flatMap(([name, input = {}], index) => {
    const text = typeof input === 'string' ? input : JSON.stringify(input);
    const start = {
      index,
      id: `call_${index}`,
      type: 'function',
      function: { name, arguments: text.slice(0, 1) },
    };
    return [
      chunk({ tool_calls: [start] }),
      chunk({ tool_calls: [{ index, function: { arguments: text.slice(1) } }] }),
    ];
  }),
  chunk({}, 'tool_calls'),
];

/** As Gemini calls tools: each whole and at index 0, the first with a signature that it wants back. */
export const callsLikeGemini = (...wanted) => [
  ...wanted.map(([name, input = {}], position) => {
    const call = {
      index: 0,
      id: `call-${position}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    };
    const signature = position === 0 && { extra_content: { google: { thought_signature: 'c2ln' } } };
    return chunk({ role: 'assistant', tool_calls: [{ ...call, ...signature }] });
  }),
  chunk({}, 'stop'),
];

/** As DeepSeek begins a turn. It wants the whole of it back. */
export const reasons = (...pieces) => [
  ...pieces.map((reasoning_content) => chunk({ role: 'assistant', content: null, reasoning_content })),
  chunk({ content: '', reasoning_content: null }),
];

/** Whether a request that answers a turn's calls leaves out something that the turn must have back. */
function dropsFields(turn, messages) {
  if (!Array.isArray(turn) || messages.at(-1).role !== 'tool') return false;
  const deltas = turn.flatMap((step) => step.choices?.[0].delta ?? []);
  const echo = messages.findLast(({ role }) => role === 'assistant');
  const signatures = (calls) => JSON.stringify(calls.flatMap((call) => call.extra_content ?? []));
  return (
    deltas.map((delta) => delta.reasoning_content).join('') !== (echo.reasoning_content ?? '') ||
    signatures(deltas.flatMap((delta) => delta.tool_calls ?? [])) !== signatures(echo.tool_calls)
  );
}

/** Speaks streamed chat completions on a loopback port. Each request takes the next turn, or a status to fail with. */
export async function startModel() {
  const model = { turns: [], requests: [] };
  let turn;
  const server = createServer(async (request, response) => {
    const seen = { path: request.url, headers: request.headers, ...(await json(request)) };
    model.requests.push(seen);
    response.on('close', () => Object.assign(seen, { isClosed: true }));
    turn = dropsFields(turn, seen.messages) ? 400 : (model.turns.shift() ?? 500);
    if (typeof turn === 'number')
      return response.writeHead(turn).end(JSON.stringify({ error: { message: seen } }));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const step of turn) {
      if (step instanceof Promise) await step;
      else response.write(`data: ${JSON.stringify(step)}\n\n`);
    }
    response.end('data: [DONE]\n\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(model, {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    async stop() {
      server.closeAllConnections();
      await new Promise((closed) => server.close(closed));
    },
  });
}
