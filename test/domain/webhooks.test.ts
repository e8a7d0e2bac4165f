import { expect } from 'chai';
import { pauseMsAfter } from '../../src/domain/webhooks/delivery.ts';
import { newsIn } from '../../src/domain/webhooks/post-news.ts';
import * as Webhook from '../../src/domain/webhooks/webhook.ts';
import { decider, event } from '../support/decider.ts';

describe('a webhook', () => {
  const given = decider(Webhook.stream('w'));
  const setup = { webhookId: 'w', url: 'a', topics: ['post.created'], status: 'active', secretId: 'old' };
  const registered = event('WebhookRegistered', setup);

  it('retires the secret that it replaces', () =>
    given(registered)
      .when((state) => Webhook.change(state, { secretId: 'new' }))
      .emits(event('WebhookChanged', { ...setup, secretId: 'new', retiredSecretId: 'old' })));

  it('is not disabled by an address that it has left', () =>
    given(registered, event('WebhookChanged', { ...setup, url: 'b' }))
      .when((state) => Webhook.disable(state, 'a'))
      .emits());

  it('waits from seconds up to a day between attempts, and then gives up', () => {
    const pauses = [pauseMsAfter(1, 1), pauseMsAfter(1, 0), pauseMsAfter(7, 0), pauseMsAfter(8, 0)];
    expect(pauses).to.deep.equal([3750, 5000, 86_400_000, undefined]);
  });
});

describe('news of a post', () => {
  const written = (revision, visibility, held = false) => ({
    ...event(revision === 0 ? 'PostCreated' : 'PostEdited', { visibility, held }),
    revision,
  });
  const approved = (revision) => event('ItemScreened', { revision, approved: true });
  const deleted = event('PostDeleted', {});
  const news = (...history) => Object.fromEntries(newsIn(history.map((each, id) => ({ ...each, id }))));

  it('begins when it first becomes public', () => {
    expect(news(written(0, 'Friends'), written(1, 'Public'), written(2, 'Public'), deleted)).to.deep.equal({
      1: 'post.created',
      2: 'post.updated',
      3: 'post.deleted',
    });
  });

  it('waits for approval of the version that stands', () => {
    const history = [written(0, 'Public', true), written(1, 'Public', true), approved(0), approved(1)];
    expect(news(...history)).to.deep.equal({ 3: 'post.created' });
  });

  it('is none for a post that was deleted before its approval', () => {
    expect(news(written(0, 'Public', true), deleted, approved(0))).to.deep.equal({});
  });
});
