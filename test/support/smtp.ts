import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';

const fromQuoted = (quoted) =>
  Buffer.from(
    quoted
      .replace(/=\r\n/g, '')
      .replace(/=([0-9A-F]{2})/g, (_, hex) => String.fromCharCode(parseInt(hex, 16))),
    'latin1',
  );

const decodeHeader = (value) =>
  value.replace(/=\?utf-8\?([bq])\?([^?]*)\?=(?:\s+(?==\?))?/gi, (_, encoding, data) =>
    /b/i.test(encoding) ? Buffer.from(data, 'base64') : fromQuoted(data.replaceAll('_', ' ')),
  );

function readPart(raw) {
  const end = raw.indexOf('\r\n\r\n');
  const lines = raw
    .slice(0, end)
    .trim()
    .replace(/\r\n(?=\s)/g, '')
    .split('\r\n');
  const fields = lines.map((line) => /^([^:]+):\s*(.*)$/.exec(line));
  const headers = Object.fromEntries(
    fields.map(([, name, value]) => [name.toLowerCase(), decodeHeader(value)]),
  );
  const decoders = { base64: (body) => Buffer.from(body, 'base64'), 'quoted-printable': fromQuoted };
  const decode = decoders[headers['content-transfer-encoding']] ?? String;
  return { headers, body: decode(raw.slice(end + 4)).toString() };
}

/** Reads one of Kith's messages, from SMTP or an .eml file. Header names are in lower case. */
export function readMail(raw) {
  const { headers, body } = readPart(raw);
  const [, boundary] = /boundary="(.+)"/.exec(headers['content-type']);
  const parts = body.split(`\r\n--${boundary}--`)[0].split(`--${boundary}`).slice(1).map(readPart);
  const part = (type) =>
    parts
      .find((candidate) => candidate.headers['content-type'].startsWith(type))
      .body.replaceAll('\r\n', '\n')
      .trim();
  return { headers, subject: headers.subject, text: part('text/plain'), html: part('text/html') };
}

/** What real servers answer, and at which step. */
export const ANSWERS = {
  noSuchUser: ['recipient', '550 5.1.1'],
  disabledMailbox: ['recipient', '550 5.2.1'],
  fullMailbox: ['recipient', '452 4.2.2'],
  relayDenied: ['recipient', '554 5.7.1'],
  // Postfix holds its verdict on the sender back until the first recipient.
  unknownSenderDomain: ['recipient', '550 5.1.8'],
  dailyQuota: ['content', '550 5.4.5'],
  unverifiedSender: ['content', '554'],
};

/**
 * An SMTP server that asks for a login, and offers no STARTTLS unless told to. `answerNext(step, code)` makes it
 * refuse once, at 'sender', 'recipient' or 'content', or stay silent if the code is 'silence'.
 * `keepAnswering` does so until `recover`.
 */
export async function startSmtp({ offersTls = false } = {}) {
  const received = [];
  const logins = [];
  const scripted = new Map();
  const standing = new Map();

  function answer(step, about, done, accept = () => {}) {
    const code = scripted.get(step) ?? standing.get(step);
    scripted.delete(step);
    if (code === 'silence') return;
    if (code) {
      const [basic, ...enhanced] = String(code).split(' ');
      const words = [...enhanced, `Not for <${about}>`].join(' ');
      return done(Object.assign(new Error(words), { responseCode: Number(basic) }));
    }
    accept();
    done();
  }

  const server = new SMTPServer({
    disabledCommands: offersTls ? [] : ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 1,
    onAuth({ username, password }, { secure }, done) {
      logins.push({ isEncrypted: secure });
      if (username === 'kith' && password === 'p@ss') done(null, { user: username });
      else done(new Error('Wrong login'));
    },
    onMailFrom: ({ address }, _session, done) => answer('sender', address, done),
    onRcptTo: ({ address }, _session, done) => answer('recipient', address, done),
    async onData(stream, { envelope }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      const raw = await text(stream);
      answer('content', recipients, done, () => received.push({ recipients, ...readMail(raw) }));
    },
  });
  // A client that hangs up midway is no fault of the server's.
  server.on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    received,
    logins,
    url: `smtp://kith:p%40ss@127.0.0.1:${server.server.address().port}`,
    answerNext: (step, code) => scripted.set(step, code),
    keepAnswering: (step, code) => standing.set(step, code),
    recover: () => standing.clear(),
    stop: () => new Promise((closed) => server.close(closed)),
  };
}
