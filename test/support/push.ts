import { execFileSync } from 'node:child_process';
import { createECDH, createPublicKey, randomBytes, randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { join } from 'node:path';
import ece from 'http_ece';
import jwt from 'jsonwebtoken';
import { serve } from './loopback.ts';
import { scratchFolder } from './postgres.ts';

const MAX_BYTES = 4096;

export function selfSigned(folder, names = 'IP:127.0.0.1,DNS:localhost') {
  const [keyFile, caFile] = [join(folder, 'key.pem'), join(folder, 'certificate.pem')];
  const request =
    `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=localhost
    -addext subjectAltName=${names}`.split(/\s+/);
  execFileSync('openssl', [...request, '-keyout', keyFile, '-out', caFile], { stdio: 'pipe' });
  return { key: readFileSync(keyFile), ca: readFileSync(caFile, 'utf8'), caFile };
}

/** The claims of a VAPID header, if the expected key signed it for this service. */
function vapidClaims(authorization, publicKey, audience) {
  const [, token, named] = /^vapid t=([^,]+), ?k=(.+)$/.exec(authorization ?? '') ?? [];
  if (named !== publicKey) return undefined;
  const point = Buffer.from(publicKey, 'base64url');
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((half) => half.toString('base64url'));
  const key = createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x, y } });
  try {
    return jwt.verify(token, key, { algorithms: ['ES256'], audience });
  } catch {
    return undefined;
  }
}

function hasPushHeaders({ ttl, urgency = 'normal', topic = 'none', 'content-encoding': encoding }) {
  const urgencies = ['very-low', 'low', 'normal', 'high'];
  return (
    /^\d+$/.test(ttl) &&
    urgencies.includes(urgency) &&
    /^[\w-]{1,32}$/.test(topic) &&
    encoding === 'aes128gcm'
  );
}

/**
 * A Web Push service and its browsers. Trust it through `ca`, or in another process through
 * NODE_EXTRA_CA_CERTS=`caFile`.
 */
export async function startPushService() {
  const { key, ca, caFile } = selfSigned(await scratchFolder());
  const browsers = new Map();

  const server = await serve(https.createServer({ key, cert: ca }), ({ url, headers }, body) => {
    const browser = browsers.get(url);
    if (!browser) return { status: 410 };
    const claims = vapidClaims(headers.authorization, browser.serverKey, origin);
    if (!claims) return { status: 403 };
    // As Apple does.
    if (/(localhost|\.invalid)\b/.test(claims.sub)) return { status: 403, json: { reason: 'BadJwtToken' } };
    if (!hasPushHeaders(headers)) return { status: 400 };
    if (body.length > MAX_BYTES) return { status: 413 };
    const text = ece.decrypt(body, {
      version: 'aes128gcm',
      privateKey: browser.pair,
      authSecret: browser.auth,
    });
    const { ttl, urgency, topic } = headers;
    browser.received.push({
      payload: JSON.parse(text),
      bytes: body.length,
      ttl: Number(ttl),
      urgency,
      topic,
      claims,
      authorization: headers.authorization,
    });
    return { status: 201 };
  });
  const origin = `https://127.0.0.1:${server.port}`;

  return {
    ...server,
    ca,
    caFile,
    /** A new browser, which takes pushes signed with this VAPID public key only. */
    subscribe(serverKey) {
      const path = `/push/${randomUUID()}`;
      const pair = createECDH('prime256v1');
      const p256dh = pair.generateKeys('base64url');
      const auth = randomBytes(16).toString('base64url');
      const received = [];
      browsers.set(path, { serverKey, pair, auth, received });
      const subscription = { endpoint: origin + path, p256dh, auth };
      return { subscription, received, unsubscribe: () => browsers.delete(path) };
    },
  };
}

const refuse = (status, code, details) => ({ status, json: { errors: [{ code, message: code, details }] } });
const problem = (error, token) => ({ status: 'error', message: `${token}: ${error}`, details: { error } });

/** Expo's push API and the phones behind it. `batches` lists the size and time of each accepted request. */
export async function startExpo({ accessToken, now = Date.now } = {}) {
  const phones = new Map();
  const receipts = new Map();
  const batches = [];

  function ticketFor(message) {
    const phone = phones.get(message.to);
    if (!phone) return problem('DeviceNotRegistered', message.to);
    if (Buffer.byteLength(JSON.stringify(message)) > MAX_BYTES) return problem('MessageTooBig', message.to);
    if (phone.ticketError) return problem(phone.ticketError, message.to);
    const id = randomUUID();
    receipts.set(id, phone.receiptError ? problem(phone.receiptError, message.to) : { status: 'ok' });
    if (!phone.receiptError) phone.received.push(message);
    return { status: 'ok', id };
  }

  function send(messages) {
    if (messages.length > 100) return refuse(400, 'PUSH_TOO_MANY_NOTIFICATIONS');
    const projects = {};
    for (const { token, project } of messages.flatMap(({ to }) => phones.get(to) ?? [])) {
      projects[project] = [...(projects[project] ?? []), token];
    }
    if (Object.keys(projects).length > 1) return refuse(400, 'PUSH_TOO_MANY_EXPERIENCE_IDS', projects);
    const lastSecond = batches.filter(({ at }) => at > now() - 1000);
    if (lastSecond.reduce((sum, { size }) => sum + size, messages.length) > 600) {
      return refuse(429, 'TOO_MANY_REQUESTS');
    }
    batches.push({ size: messages.length, at: now() });
    return { json: { data: messages.map(ticketFor) } };
  }

  function getReceipts({ ids }) {
    if (ids.length > 300) return refuse(400, 'PUSH_TOO_MANY_RECEIPTS');
    return { json: { data: Object.fromEntries(ids.map((id) => [id, receipts.get(id)])) } };
  }

  const server = await serve(http.createServer(), ({ url, headers }, body) => {
    if (accessToken && headers.authorization !== `Bearer ${accessToken}`) return refuse(401, 'UNAUTHORIZED');
    const operation = { '/--/api/v2/push/send': send, '/--/api/v2/push/getReceipts': getReceipts }[url];
    return operation ? operation(JSON.parse(body)) : { status: 404 };
  });

  return {
    ...server,
    batches,
    baseUrl: `http://127.0.0.1:${server.port}`,
    /** A new phone. `ticketError` or `receiptError` names an error for Expo to report, and can be set later. */
    install({ project = '@kith/app', ticketError, receiptError } = {}) {
      const token = `ExponentPushToken[${randomBytes(16).toString('base64url')}]`;
      const phone = {
        token,
        project,
        ticketError,
        receiptError,
        received: [],
        uninstall: () => phones.delete(token),
      };
      phones.set(token, phone);
      return phone;
    },
  };
}
