import { once } from 'node:events';
import { json } from 'node:stream/consumers';
import { expect } from 'chai';
import { WebSocket } from 'ws';
import { eventually } from './eventually.ts';

const SEPARATOR = '\u001e';

export const HANDSHAKE = { protocol: 'json', version: 1 };
export const frameOf = (...messages) => messages.map((each) => JSON.stringify(each) + SEPARATOR).join('');

const dial = (url) => new WebSocket(url.replace('http', 'ws'));

/** A bare WebSocket to a hub, for what the stock client would never do. */
export async function openSocket(url) {
  const socket = dial(url);
  const received = [];
  socket.on('message', (data) => {
    received.push(
      ...String(data)
        .split(SEPARATOR)
        .filter(Boolean)
        .map((text) => JSON.parse(text)),
    );
  });
  const closed = new Promise((resolve) => socket.on('close', resolve));
  await once(socket, 'open');
  const heard = (test) =>
    eventually(() => {
      expect(received.some(test), JSON.stringify(received)).to.equal(true);
      return received.find(test);
    });
  return { socket, received, closed, heard, send: (...messages) => socket.send(frameOf(...messages)) };
}

/** The HTTP answer to a socket that must be refused. */
export async function refusalOf(url) {
  const [, response] = await once(dial(url), 'unexpected-response');
  return { status: response.statusCode, headers: response.headers, ...(await json(response)) };
}
