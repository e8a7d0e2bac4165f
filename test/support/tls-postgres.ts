import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { TLSSocket } from 'node:tls';
import { scratchFolder } from './postgres.ts';
import { selfSigned } from './push.ts';

const SSL_REQUEST = 80877103;

/**
 * Puts a TCP port before the tests' database, which has a socket only. It speaks PostgreSQL's request for TLS,
 * with a private certificate, and like a managed server takes nothing else. With `hasTls: false` it declines.
 */
export async function exposePostgres(url, { hasTls = true } = {}) {
  const { key, ca, caFile } = selfSigned(await scratchFolder(), 'DNS:db.example');
  const { pathname, searchParams } = new URL(url);
  function forward(client, first) {
    const backend = connect(`${searchParams.get('host')}/.s.PGSQL.5432`);
    if (first) backend.write(first);
    client.pipe(backend).pipe(client);
    backend.on('error', () => client.destroy());
    client.on('error', () => backend.destroy()).on('close', () => backend.destroy());
  }
  const server = createServer((socket) => {
    socket.on('error', () => socket.destroy());
    socket.once('data', (first) => {
      const wantsTls = first.readInt32BE(4) === SSL_REQUEST;
      if (!hasTls) return wantsTls ? socket.end('N') : forward(socket, first);
      if (!wantsTls) return socket.destroy();
      socket.write('S');
      forward(new TLSSocket(socket, { isServer: true, key, cert: ca }));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `postgres://kith@127.0.0.1:${server.address().port}${pathname}`,
    caFile,
    stop: () => server.close(),
  };
}
