import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';

/**
 * Serves on a free loopback port. `handle(request, body)` gives `{ status, headers, json }`, or 'silence'.
 * `answerNext` queues answers that take the place of the handler's, one request each.
 */
export async function serve(server, handle) {
  const scripted = [];
  let connections = 0;
  server.on('connection', () => connections++);
  server.on('request', async (request, response) => {
    const body = await buffer(request);
    const answer = scripted.shift() ?? handle(request, body);
    if (answer === 'silence') return;
    response.writeHead(answer.status ?? 200, { 'content-type': 'application/json', ...answer.headers });
    response.end(JSON.stringify(answer.json));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: server.address().port,
    connections: () => connections,
    answerNext: (...answers) => scripted.push(...answers),
    async stop() {
      server.closeAllConnections();
      await new Promise((closed) => server.close(closed));
    },
  };
}
