import { expect } from 'chai';
import { OWN_ID } from '../../src/api/explorer/ids.ts';
import { write } from '../support/actions.ts';
import { useBrowser } from '../support/browser.ts';
import { dataOf } from '../support/client.ts';
import { useService } from '../support/service.ts';

describe('the explorer', () => {
  const kith = useService();
  const open = useBrowser(kith);

  it('is authorised by signing up, and then works with its examples as they are, on what earlier answers gave', async () => {
    const page = await open('/swagger');
    async function execute(area, path, contentType) {
      await page.getByPlaceholder('Filter by tag').fill(area);
      const section = page.locator(`[data-tag="${area}"]`);
      if ((await section.getAttribute('data-is-open')) !== 'true') await section.click();
      const block = page.locator('.opblock-post', { has: page.locator(`[data-path="${path}"]`) });
      await block.locator('.opblock-summary-control').click();
      await block.getByRole('button', { name: 'Try it out' }).click();
      if (contentType) {
        await block.getByLabel('Request content type').selectOption(contentType);
        await block.locator('input[value="A sample caption"]').waitFor();
      }
      const [response] = await Promise.all([
        page.waitForResponse((each) => each.request().method() === 'POST'),
        block.getByRole('button', { name: 'Execute' }).click(),
      ]);
      expect(response.status(), await response.text()).to.be.below(300);
    }
    const { paths } = (await kith.anonymous.get('/swagger/v1/swagger.json')).body;
    const tried = (path, contentType) => execute(paths[path].post.tags[0], path, contentType);
    await tried('/api/Authentication/register');
    await tried('/api/Post/users/{userId}', 'multipart/form-data');
    await tried('/api/Story/users/{userId}', 'multipart/form-data');
    for (const path of [
      'Comment',
      'Comment/{id}/reactions',
      'story/{storyId}/archive',
      'Authentication/refresh-token',
    ])
      await tried(`/api/${path}`);
  });

  it('has no example that is refused as malformed, but for those that need an earlier answer', async () => {
    const admin = await kith.staff('Admin');
    const { paths } = (await admin.get('/swagger/v1/swagger.json')).body;
    const ids = { userId: admin.id, postId: (await write(admin)).id };
    ids.blogId = (await dataOf(admin.post('/api/Blog', { title: 'A', content: 'B' }))).id;
    const refused = [];
    for (const [path, operations] of Object.entries(paths)) {
      for (const [method, { requestBody }] of Object.entries(operations)) {
        const example = requestBody?.content['application/json']?.example;
        // These would end the session, call an outside address, or need a suspended caller.
        const isSkipped = /logout|close-account|change-password|appeals$|webhooks|^\/account/.test(path);
        if (!example || isSkipped || JSON.stringify(example).includes('<your')) continue;
        const isOfAnother = path.startsWith('/api/Mute/');
        const address = path.replace(/{(\w+)}/g, (_, name) => (!isOfAnother && ids[name]) || OWN_ID);
        const { status, error } = await admin.call(method.toUpperCase(), address, example);
        if (status === 400) refused.push(`${method} ${path}: ${error.message}`);
      }
    }
    expect(refused).to.deep.equal([]);
  });
});
