import { maxHeaderSize, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { errorCode } from '../../platform/errors.ts';
import { failure } from '../../wire/problems.ts';

const REFUSALS: Readonly<Record<string, [status: number, message: string]>> = {
  HPE_HEADER_OVERFLOW: [431, `The address and headers are over the limit of ${maxHeaderSize} bytes.`],
  ERR_HTTP_REQUEST_TIMEOUT: [408, 'The request took too long to arrive.'],
};

/** Answers what Node's own parser has turned away, for which there is no request and no response. */
export function refuseUnreadable(error: Error, socket: Duplex): void {
  const [status, message] = REFUSALS[errorCode(error) ?? ''] ?? [400, 'The request is not valid HTTP.'];
  const { body } = failure({ code: 'VALIDATION_ERROR', message });
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'Connection: close',
    'Content-Type: application/json; charset=utf-8',
    `Content-Length: ${Buffer.byteLength(body)}`,
  ];
  if (socket.writable) socket.write(`${head.join('\r\n')}\r\n\r\n${body}`);
  socket.destroy();
}
