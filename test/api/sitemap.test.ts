import { once } from 'node:events';
import { expect } from 'chai';
import { SITEMAP_LIMITS, sitemapRoutes } from '../../src/api/blogs/sitemap.ts';
import { createHttpApp } from '../../src/api/http/app.ts';
import { withAliases } from '../../src/api/http/route.ts';
import { write } from '../support/actions.ts';
import { Client, dataOf, statusOf } from '../support/client.ts';
import { useService } from '../support/service.ts';

const SITE = 'https://example.com/tea&cake';
const SITE_IN_XML = 'https://example.com/tea&amp;cake';

const textOf = async (call) => (await call).bytes.toString();
const locationsIn = (file) => [...file.matchAll(/<loc>(.*?)<\/loc>/g)].map(([, address]) => address);

/** The files that the index names, fetched from the service itself. */
async function crawl(client) {
  const addresses = locationsIn(await textOf(client.get('/sitemap.xml')));
  return Promise.all(
    addresses.map((address) => {
      const [file, query] = address.split('?');
      expect(file).to.equal(`${SITE_IN_XML}/sitemap.xml`);
      return textOf(client.get(`/sitemap.xml?${query}`));
    }),
  );
}

describe('the sitemap', () => {
  const kith = useService({ CLIENT_URL: `${SITE}/` });
  const expected = [`${SITE_IN_XML}/`];
  let ann;

  async function crawlWith(limits) {
    const routes = sitemapRoutes({ ...SITEMAP_LIMITS, ...limits }).flatMap(withAliases);
    const server = createHttpApp(kith.services, routes).listen(0, '127.0.0.1');
    await once(server, 'listening');
    try {
      return await crawl(new Client(() => `http://127.0.0.1:${server.address().port}`));
    } finally {
      server.closeAllConnections();
      server.close();
    }
  }

  before(async () => {
    const bob = await kith.member('bob');
    ann = await kith.member('ann');
    const blog = (member, title, status) =>
      dataOf(member.post('/api/Blog', { title, content: 'Words', status }));
    for (let count = 0; count < 12; count++) {
      expected.push(`${SITE_IN_XML}/posts/${(await write(ann)).id}`);
      const { slug } = await blog(ann, '𠮷'.repeat(200), 'Published');
      expected.push(`${SITE_IN_XML}/blogs/${'%F0%A0%AE%B7'.repeat(60)}${slug.slice(-9)}`);
    }
    const forFriends = await write(ann, 'Ours', { visibility: 'Friends' });
    await dataOf(ann.post(`/api/Post/${forFriends.id}/share`, {}));
    await write(ann, 'Mine', { visibility: 'OnlyMe' });
    await blog(ann, 'Unfinished', 'Draft');
    await Promise.all([write(bob), blog(bob, 'Gone', 'Published')]);
    await dataOf(bob.post('/api/Authentication/close-account', { password: bob.password }));
  });

  it('lists what anyone may read, and nothing else, whoever asks', async () => {
    for (const reader of [kith.anonymous, ann])
      expect((await crawl(reader)).flatMap(locationsIn)).to.have.members(expected);
  });

  it('is XML, at the root and under the API alike', async () => {
    const { headers, bytes } = await kith.anonymous.get('/api/Sitemap');
    expect(headers.get('content-type')).to.equal('application/xml; charset=utf-8');
    expect(bytes.toString()).to.equal(await textOf(kith.anonymous.get('/sitemap.xml')));
    expect(bytes.toString()).to.match(
      /^<\?xml .*\n<sitemapindex xmlns=".*">\n(<sitemap>.*\n){3}<\/sitemapindex>\n$/,
    );
    const [, posts] = await crawl(kith.anonymous);
    expect(posts).to.match(
      /\n<urlset .*\n(<url><loc>.*<\/loc><lastmod>\d{4}-.*Z<\/lastmod><\/url>\n){12}<\/urlset>\n$/,
    );
  });

  it('splits at the most addresses and at the most bytes, losing none', async () => {
    const [byCount, bySize] = [await crawlWith({ urls: 4 }), await crawlWith({ bytes: 4000 })];
    for (const file of byCount) expect(locationsIn(file).length).to.be.within(1, 4);
    for (const file of bySize) expect(Buffer.byteLength(file)).to.be.at.most(4000);
    for (const files of [byCount, bySize]) expect(files.flatMap(locationsIn)).to.have.members(expected);
  });

  it('refuses a part that cannot exist', async () => {
    for (const part of ['members-0-1', 'posts-5-5', 'posts-0-65537'])
      expect(await statusOf(kith.anonymous.get(`/sitemap.xml?part=${part}`))).to.equal(400);
  });

  it('is named in robots.txt', async () => {
    for (const address of ['/robots.txt', '/api/Sitemap/robots.txt'])
      expect(await textOf(kith.anonymous.get(address))).to.include(`\nSitemap: ${SITE}/sitemap.xml\n`);
  });
});

describe('the sitemap of a large site', () => {
  const kith = useService({ CLIENT_URL: SITE }, { damagesReadModels: true });

  it('remembers its parts, but never a page', async () => {
    const ann = await kith.member('ann');
    const post = await write(ann);
    await kith.sql(`
      insert into kith_read.posts select copy.* from kith_read.posts p, generate_series(1, 5000) n,
        jsonb_populate_record(p, jsonb_build_object('id', md5(n::text)::uuid)) copy`);
    const pages = async () => (await crawl(kith.anonymous)).flatMap(locationsIn);
    expect(new Set(await pages()).size).to.equal(5002);

    await dataOf(ann.delete(`/api/Post/${post.id}`));
    const newer = await write(ann);
    expect(await pages())
      .to.include(`${SITE_IN_XML}/posts/${newer.id}`)
      .and.not.include(`${SITE_IN_XML}/posts/${post.id}`);
  });
});
