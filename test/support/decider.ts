import { expect } from 'chai';
import fc from 'fast-check';
import { Refusal } from '../../src/domain/refusal.ts';

export const event = (type, data) => ({ type, data });

const fold = (stream, state, events) => events.reduce((before, each) => stream.evolve(before, each), state);

/** `given(...events).when(decide)`, and then `.emits(...events)` or `.refuses(code)`. */
export const decider =
  (stream) =>
  (...history) => ({
    when(decide) {
      const outcome = () => decide(fold(stream, stream.initial, history));
      return {
        emits: (...events) => expect(outcome()).to.deep.equal(events),
        refuses: (code) => expect(outcome).to.throw(Refusal).with.property('code', code),
      };
    },
  });

function attempt(decide, state) {
  try {
    return decide(state);
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}

/** Runs random sequences of the decisions, the same ones on every run, and checks after each step. */
export function afterEveryStep(stream, decisions, check) {
  const sequences = fc.array(fc.constantFrom(...decisions), { maxLength: 30, size: 'max' });
  const holds = fc.property(sequences, (sequence) => {
    let state = stream.initial;
    for (const decide of sequence) {
      state = fold(stream, state, attempt(decide, state));
      check(state, decide);
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 200 });
}

export function expectRepeatsToEmitNothing(stream, decisions) {
  afterEveryStep(stream, decisions, (state, decide) => expect(attempt(decide, state)).to.deep.equal([]));
}
