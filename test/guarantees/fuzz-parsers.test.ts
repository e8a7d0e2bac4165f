import { expect } from 'chai';
import fc from 'fast-check';
import { graphOf, readEdgeList } from '../../src/cli/seed/edge-list.ts';
import { OperatorError } from '../../src/platform/errors.ts';
import { interpret, MessageReader, ProtocolViolation } from '../../src/realtime/signalr/protocol.ts';
import { frameOf } from '../support/sockets.ts';
import { runs, seed } from './runs.ts';

const holds = (...parts) => fc.assert(fc.property(...parts), { seed, numRuns: runs(200) });

const textOf = (...pieces) =>
  fc
    .array(
      fc.oneof(
        { arbitrary: fc.constantFrom(...pieces), weight: 9 },
        { arbitrary: fc.string({ unit: 'binary' }), weight: 1 },
      ),
      { maxLength: 30, size: 'max' },
    )
    .map((chosen) => chosen.join(''));

function cut(text, places) {
  const edges = [0, ...places.map((place) => place % (text.length + 1)).sort((a, b) => a - b), text.length];
  return edges.slice(1).map((end, index) => text.slice(edges[index], end));
}

function allowing(Refusal, read) {
  try {
    read();
  } catch (error) {
    expect(error).to.be.instanceOf(Refusal);
  }
}

describe(`the hub's frame parser, fuzzed (seed ${seed})`, () => {
  const places = fc.array(fc.nat());

  it('reads the same messages wherever the frames are cut', () => {
    holds(fc.array(fc.jsonValue({ stringUnit: 'binary', maxDepth: 2 })), places, (messages, at) => {
      const reader = new MessageReader(1_000_000);
      const read = cut(frameOf(...messages), at).flatMap((frame) => reader.read(frame));
      expect(JSON.stringify(read)).to.equal(JSON.stringify(messages));
    });
  });

  it('meets any text with messages or a protocol violation', () => {
    const pieces = [
      '\u001e',
      '{',
      '}',
      '[',
      ']',
      '"',
      ',',
      'null',
      '{"type":1',
      '{"type":6}\u001e',
      ',"target":"a"',
    ];
    holds(textOf(...pieces), places, (text, at) => {
      const reader = new MessageReader(100);
      allowing(ProtocolViolation, () => cut(text, at).flatMap((frame) => reader.read(frame).map(interpret)));
    });
  });

  it('lets through only an invocation that has a target and arguments', () => {
    const or = (usual) => fc.oneof(usual, usual, fc.jsonValue({ maxDepth: 1 }));
    const fields = {
      type: or(fc.nat(7)),
      target: or(fc.string()),
      arguments: or(fc.constant([1])),
      invocationId: or(fc.string()),
    };
    holds(or(fc.record(fields, { requiredKeys: ['type'] })), (message) =>
      allowing(ProtocolViolation, () => {
        const read = interpret(message);
        if (read === 'close' || read === 'ignored') return;
        expect(read.target).to.be.a('string');
        expect(read.arguments).to.be.an('array');
      }),
    );
  });

  it('refuses a message over its limit, however it is cut', () => {
    holds(fc.integer({ min: 34, max: 200 }), places, (length, at) => {
      const reader = new MessageReader(100);
      const read = () => cut(`"${'語'.repeat(length)}`, at).map((frame) => reader.read(frame));
      expect(read).to.throw(ProtocolViolation, '100 bytes');
    });
  });
});

describe(`the edge-list reader, fuzzed (seed ${seed})`, () => {
  it('reads the same graph however the file is laid out', () => {
    const edge = fc.tuple(fc.nat(), fc.nat()).filter(([a, b]) => a !== b);
    const layout = fc.record({
      heading: fc.constantFrom([], ['from', 'to'], ['# A comment']),
      separator: fc.constantFrom(' ', '   ', '\t', ',', ', ', ';', '|'),
      quote: fc.constantFrom('', '"'),
      weight: fc.constantFrom([], ['0.5']),
      newline: fc.constantFrom('\n', '\r\n', '\r', '\n\n'),
    });
    holds(
      fc.array(edge, { minLength: 1 }),
      layout,
      (edges, { heading, separator, quote, weight, newline }) => {
        const rows = edges.map((pair) => [...pair.map((number) => quote + number + quote), ...weight]);
        const text = [heading, ...rows].map((row) => row.join(separator)).join(newline);
        expect(readEdgeList(text)).to.deep.equal(graphOf(edges));
      },
    );
  });

  it('meets any text with a sound graph or a plain refusal', () => {
    const pieces = [
      '1',
      '23',
      '4 5\n',
      '6,7\n',
      ' ',
      ',',
      ';',
      '\t',
      '\n',
      '"',
      '#',
      '-',
      '.',
      '9'.repeat(16),
      'to',
    ];
    holds(textOf(...pieces), (text) =>
      allowing(OperatorError, () => {
        const { friendships } = readEdgeList(text);
        expect(friendships).not.to.have.length(0);
        expect(friendships.every(([a, b]) => a >= 0 && a < b && Number.isSafeInteger(b))).to.equal(true);
      }),
    );
  });
});
