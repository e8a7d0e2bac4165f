import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect } from 'chai';
import { firstLinkIn } from '../../src/domain/posts/link-preview.ts';
import { feed, follow, idsOf, write } from '../support/actions.ts';
import { dataOf } from '../support/client.ts';
import { isUpright, jpeg } from '../support/media.ts';
import { useService } from '../support/service.ts';

describe('link previews', () => {
  const kith = useService({ LINK_PREVIEWS: 'true', OUTBOUND_ALLOW_PRIVATE: 'true' });
  const HEAD =
    '<title>Plain</title><meta property="og:title" content="Caf\xe9 &amp; tea"><meta name="description" content="Hot"><meta property="og:image" content="/picture">';
  const asked = [];
  const server = createServer(async ({ url }, response) => {
    asked.push(url);
    if (url === '/picture') return response.end(await jpeg());
    if (url === '/moved' || url === '/loop')
      return response.writeHead(302, { location: url === '/loop' ? url : '/page' }).end();
    response
      .writeHead(200, { 'content-type': 'text/html; charset=iso-8859-1' })
      .write(Buffer.from(HEAD, 'latin1'));
    if (url === '/endless') response.write(Buffer.alloc(2_000_000, ' '));
    else response.end();
  });
  const at = (path) => `http://127.0.0.1:${server.address().port}${path}`;
  let ann;
  before(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    ann = await kith.member();
  });
  beforeEach(() => asked.splice(0));
  after(() => server.close().closeAllConnections());

  async function previewOf({ id }) {
    await kith.settled();
    return (await dataOf(ann.get(`/api/Post/${id}`))).linkPreview;
  }

  it('find the link in a sentence', () => {
    expect(firstLinkIn('See (https://example.com/a_(b)?c=d), or not.')).to.equal(
      'https://example.com/a_(b)?c=d',
    );
    expect(firstLinkIn('See http://example.com.')).to.equal('http://example.com');
  });

  it('ask an address once, keep their own picture, and go with the link', async () => {
    const bob = await kith.member();
    const posts = await Promise.all([ann, bob].map((member) => write(member, `Look: ${at('/moved')}.`)));
    await kith.settled();
    await dataOf(bob.delete(`/api/Post/${posts[1].id}`));
    const preview = await previewOf(posts[0]);
    expect(preview).to.include({ url: at('/moved'), title: 'Café & tea', description: 'Hot' });
    expect(await isUpright((await kith.anonymous.get(preview.imageUrl)).bytes)).to.equal(true);
    expect(asked).to.deep.equal(['/moved', '/page', '/picture']);
    await dataOf(ann.put(`/api/Post/${posts[0].id}`, { caption: 'Never mind' }));
    expect(await previewOf(posts[0])).to.equal(null);
    expect((await kith.anonymous.get(preview.imageUrl)).status).to.equal(404);
  });

  it('count among the words that can be muted, for as long as the link stands', async () => {
    const bob = await kith.member();
    await follow(bob, ann);
    await dataOf(bob.put('/api/Mute/words', { words: ['cafe'] }));
    const post = await write(ann, at('/page'));
    const isInFeed = () => kith.settled().then(async () => idsOf(await feed(bob)).includes(post.id));
    expect(await isInFeed()).to.equal(false);
    await dataOf(ann.put(`/api/Post/${post.id}`, { caption: 'Never mind' }));
    expect(await isInFeed()).to.equal(true);
  });

  it('stop at a page without end and at a loop of redirects', async () => {
    expect((await previewOf(await write(ann, at('/endless')))).title).to.equal('Café & tea');
    expect(await previewOf(await write(ann, at('/loop')))).to.equal(null);
    expect(asked.filter((url) => url === '/loop')).to.have.length(5);
  });

  it('are left out if the page holds a rejected word, or screening rejects it', async () => {
    const admin = await kith.staff();
    await dataOf(admin.put('/api/ApplicationSettings', { screeningRejectWords: ['tea'] }));
    expect(await previewOf(await write(ann, at('/listed')))).to.equal(null);
    await kith.restart({ ContentModeration__Enabled: 'true' });
    expect(await previewOf(await write(ann, at('/screened')))).to.equal(null);
    await dataOf(admin.delete('/api/ApplicationSettings'));
    expect((await previewOf(await write(ann, at('/fine')))).imageUrl).to.be.a('string');
  });

  it('do not reach a private address by default', async () => {
    await kith.restart({ OUTBOUND_ALLOW_PRIVATE: 'false' });
    expect([await previewOf(await write(ann, at('/inside'))), asked]).to.deep.equal([null, []]);
  });
});
