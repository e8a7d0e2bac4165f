import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import sinon from 'sinon';
import { OperatorError, Unavailable } from '../../src/platform/errors.ts';
import { createEndpointScorer } from '../../src/platform/scorers/endpoint.ts';
import { createImageScorer, IMAGE_SIDE, requireImagePackages } from '../../src/platform/scorers/image.ts';
import { imageScore } from '../../src/platform/scorers/image-score.ts';
import { rejection } from '../support/eventually.ts';
import { startModerationEndpoint } from '../support/moderation-endpoint.ts';

describe('the moderation endpoint', () => {
  let endpoint;
  const score = (text, options = {}) => createEndpointScorer({ baseUrl: endpoint.baseUrl, ...options })(text);

  beforeEach(async () => {
    endpoint = await startModerationEndpoint((text) =>
      text === 'nasty' ? { hate: 0.6, violence: 0.9 } : {},
    );
  });
  afterEach(async () => {
    sinon.restore();
    await endpoint.stop();
  });

  it('gives the highest score and the categories objected to', async () => {
    const result = await score('nasty', { apiKey: 'key', model: 'small' });
    expect(result).to.eql({ score: 0.9, flagged: true, reasons: ['violence', 'hate'] });
    expect(endpoint.requests[0]).to.nested.include({ model: 'small', 'headers.authorization': 'Bearer key' });
    expect(await score('kind')).to.eql({ score: 0.01, flagged: false, reasons: [] });
  });

  it("has no address of its own, and borrows no other program's key", async () => {
    sinon.stub(process, 'env').value({ ...process.env, OPENAI_API_KEY: 'other', OPENAI_ORG_ID: 'other' });
    expect(() => createEndpointScorer({ baseUrl: '' })).to.throw(OperatorError);
    await score('kind');
    expect(endpoint.requests[0].headers).to.not.have.any.keys('authorization', 'openai-organization');
  });

  const failures = [
    ['answered 400', { status: 400, json: { error: { message: 'Cannot read "private words"' } } }],
    ['answered 503', { status: 503 }],
    ['not a moderation result', { json: { results: [] } }],
    [
      'not a moderation result',
      { json: { results: [{ flagged: false, categories: {}, category_scores: {} }] } },
    ],
    ['in time', 'silence', { timeoutMs: 50 }],
  ];
  for (const [fault, answer, options] of failures) {
    it(`throws "${fault}" without quoting the text`, async () => {
      endpoint.answerNext(answer);
      const error = await rejection(score('private words', options));
      expect(error).to.be.instanceOf(Unavailable);
      expect(error.message).to.include(fault).and.not.include('private');
    });
  }
});

describe('the image scorer', () => {
  const image = (shade) => Uint8Array.from({ length: IMAGE_SIDE * IMAGE_SIDE * 3 }, (_, at) => shade(at));
  const images = [image(() => 255), image((at) => (at % 3 === 2 ? at / 600 : 40))];
  let scorer;

  afterEach(() => scorer?.stop());

  it('starts on first use, survives the death of its thread, and keeps answers apart', async () => {
    scorer = createImageScorer();
    const started = once(process, 'worker');
    const interrupted = rejection(scorer.score(images[0]));
    const [worker] = await started;
    await worker.terminate();
    expect(await interrupted).to.be.instanceOf(Unavailable);

    const [first, second, again] = await Promise.all([...images, images[0]].map(scorer.score));
    expect(first).to.eql(again).and.not.eql(second);
    for (const { score, category } of [first, second]) {
      expect(score).to.be.within(0, 0.3);
      expect(category).to.be.oneOf(['neutral', 'drawing']);
    }
  });

  it('throws on a wrong size, when it takes too long, and once stopped', async () => {
    scorer = createImageScorer({ timeoutMs: 1 });
    expect(await rejection(scorer.score(new Uint8Array(3)))).to.be.instanceOf(RangeError);
    expect((await rejection(scorer.score(images[0]))).message).to.include('no answer in 1 ms');
    await scorer.stop();
    expect((await rejection(scorer.score(images[0]))).message).to.include('stopped');
  });

  it('counts explicit images in full and suggestive ones by half', () => {
    const likelihoods = {
      neutral: 0.125,
      drawing: 0,
      suggestive: 0.5,
      explicit: 0.25,
      'explicit-drawing': 0.125,
    };
    expect(imageScore(likelihoods)).to.eql({ score: 0.625, category: 'suggestive' });
  });

  it('says what to install where its packages are missing', () => {
    expect(() => requireImagePackages()).to.not.throw();
    expect(() => requireImagePackages(join(tmpdir(), 'kith.js'))).to.throw(
      OperatorError,
      'npm install nsfwjs@',
    );
  });
});
