// format-1.tar was written by the first release, with this sample key. Its two sample members are friends, and
// have a post with a photo and a comment, and a deleted post.
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { feed } from '../support/actions.ts';
import { runCli } from '../support/cli.ts';
import { dataOf } from '../support/client.ts';
import { PASSWORD, TestService } from '../support/service.ts';

const ARCHIVE = fileURLToPath(new URL('format-1.tar', import.meta.url));
const MASTER_KEY = Buffer.from('a sample key for one test archive').toString('base64', 0, 32);

describe('an archive of the first release', function () {
  this.timeout(120_000);
  const kith = new TestService();
  after(() => kith.destroy());

  it('restores whole, and takes a rotation of its key', async () => {
    await kith.prepare({ MASTER_KEY });
    const restored = await runCli(['restore', ARCHIVE], { env: kith.env });
    expect(restored.code, restored.stderr).to.equal(0);
    await kith.start();
    const rotated = await runCli(['keys', 'rotate'], { env: kith.env });
    expect(rotated.code, rotated.stderr).to.equal(0);

    const reader = await kith.logIn({ email: 'reader@example.com', password: PASSWORD });
    const posts = await feed(reader);
    expect(posts.map(({ caption }) => caption)).to.deep.equal(['A sample photo']);
    expect((await fetch(posts[0].media[0].url)).status).to.equal(200);
    expect(JSON.stringify(await dataOf(reader.get(`/api/Comment/post/${posts[0].id}`)))).to.include(
      'A sample comment',
    );
  });
});
