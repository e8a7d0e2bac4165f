import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { connect, createServer as createTcpServer } from 'node:net';
import { pipeline } from 'node:stream';

const HOST = '127.0.0.1';
const ignore = () => undefined;

async function listening(server) {
  const sockets = new Set();
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
  });
  await once(server.listen(0, HOST), 'listening');
  const { port } = server.address();
  return {
    port,
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const socket of sockets) socket.destroy();
      await closed;
    },
    resume: () => once(server.listen(port, HOST), 'listening'),
  };
}

/** Sends each request, and each socket, to the next of the loopback ports that `ports()` gives. */
export async function startProxy(ports) {
  let turn = 0;
  const nextPort = () => ports()[turn++ % ports().length];

  const server = createServer((request, response) => {
    const { method, url: path, headers } = request;
    const port = nextPort();
    const onward = forward({ host: HOST, port, method, path, headers }, (answer) => {
      response.writeHead(answer.statusCode, { ...answer.headers, 'x-node': port });
      pipeline(answer, response, ignore);
    });
    onward.on('error', () => response.destroy());
    request.pipe(onward);
  });
  server.on('upgrade', ({ url, headers }, socket) => {
    const node = connect(nextPort(), HOST);
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    node.write(`GET ${url} HTTP/1.1\r\n${lines.join('')}\r\n`);
    pipeline(socket, node, socket, ignore);
  });
  const { port, stop } = await listening(server);
  return { url: `http://${HOST}:${port}`, stop };
}

/** A way to a loopback port that can be cut with `stop`, and mended with `resume`. */
export function startRelay(port) {
  return listening(createTcpServer((socket) => pipeline(socket, connect(port, HOST), socket, ignore)));
}
