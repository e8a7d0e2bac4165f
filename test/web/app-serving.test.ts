import { readFile } from 'node:fs/promises';
import { expect } from 'chai';
import { APP_SECTIONS } from '../../src/api/web/app.ts';
import { befriend } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { useService } from '../support/service.ts';

describe("serving the members' app", () => {
  const kith = useService();

  async function expectPage(address) {
    const response = await fetch(new URL(address, kith.url));
    expect([response.status, response.headers.get('content-type')], address).to.deep.equal([
      200,
      'text/html; charset=utf-8',
    ]);
  }

  it('answers at each of its screens', async () => {
    const source = await readFile(new URL('../../web/app/screens.ts', import.meta.url), 'utf8');
    const paths = [...source.matchAll(/^ {2}'(\/.*)':/gm)].map(([, path]) => path);
    expect([...new Set(paths.map((path) => path.split('/')[1]))]).to.have.members(['', ...APP_SECTIONS]);
    for (const path of paths) await expectPage(path);
    for (const file of ['main.js', 'main.css', 'icon.svg', 'push-worker.js'])
      expect(await statusOf(kith.anonymous.get(`/app/${file}`)), file).to.equal(200);
  });

  it('answers where notifications and the sitemap lead', async () => {
    const [ann, bob, admin] = [...(await kith.members('ann', 'bob')), await kith.staff('Admin')];
    await befriend(ann, bob);
    const post = await dataOf(ann.post(`/api/Post/users/${ann.id}`, { caption: 'Hello' }));
    const blog = await dataOf(ann.post('/api/Blog', { title: 'Привет', content: 'Hi', status: 'Published' }));
    await dataOf(bob.post('/api/Comment', { postId: post.id, content: 'Hi' }));
    await dataOf(bob.post('/api/blog-comments', { blogId: blog.id, content: 'Hi' }));
    await dataOf(bob.post('/api/Chat/messages', { recipientId: ann.id, content: 'Hi' }));
    await dataOf(
      kith.anonymous.post('/api/Contact', {
        name: 'A visitor',
        email: 'v@example.com',
        message: 'Hello there',
      }),
    );
    await kith.settled();

    const locations = async (address) =>
      [...(await (await fetch(address)).text()).matchAll(/<loc>(.*?)<\/loc>/g)].map(([, each]) => each);
    const pages = (await Promise.all((await locations(`${kith.url}/sitemap.xml`)).map(locations))).flat();
    const inboxes = await Promise.all(
      [ann, bob, admin].map((member) => dataOf(member.get('/api/notifications'))),
    );
    const links = inboxes.flat().map(({ actionUrl }) => actionUrl);
    expect(pages).to.have.length(3);
    expect(links.map((link) => link.split('/')[1])).to.include.members([
      'posts',
      'blogs',
      'chat',
      'profile',
      'admin',
    ]);
    for (const address of [...pages, ...links]) await expectPage(address);
  });

  it('keeps the JSON 404 for everything else, and sends an unchanged file once', async () => {
    for (const path of ['/api/posts', '/api/nothing', '/nothing', '/app/..%2Fconsole%2Fmain.js']) {
      expect((await kith.anonymous.get(path)).error.code, path).to.equal('NOT_FOUND');
    }
    const { headers } = await kith.anonymous.get('/app/main.js');
    expect(
      await statusOf(kith.anonymous.get('/app/main.js', { 'If-None-Match': headers.get('etag') })),
    ).to.equal(304);
  });

  it('gives way to a client elsewhere', async () => {
    await kith.restart({ CLIENT_URL: 'https://app.example.com' });
    for (const path of ['/', '/posts/1', '/app/main.js'])
      expect(await statusOf(kith.anonymous.get(path)), path).to.equal(404);
    await expectPage('/admin');
  });
});
