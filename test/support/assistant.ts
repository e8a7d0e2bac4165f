import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const chunk = (delta, finish_reason = null) => ({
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

/** Speaks streamed chat completions on a loopback port. Each request takes the next turn, or a status to fail with. */
export async function startModel() {
  const model = { turns: [], requests: [] };
  const server = createServer(async (request, response) => {
    const seen = { path: request.url, headers: request.headers, ...(await json(request)) };
    model.requests.push(seen);
    response.on('close', () => Object.assign(seen, { isClosed: true }));
    const turn = model.turns.shift() ?? 500;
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
