// Uses the console in Chromium as an admin, a moderator and a member would.
// Usage: npx tsx checks/console.ts [FOLDER]   (with a folder, it saves a screenshot of each view there)
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { TOTP } from 'otpauth';
import type { Page } from 'playwright-core';
import { DAY, MINUTE } from '../src/platform/clock.ts';
import { befriend, comment, like, write } from '../test/support/actions.ts';
import { dataOf } from '../test/support/client.ts';
import { formOf, jpeg } from '../test/support/media.ts';
import { cleanUp } from '../test/support/postgres.ts';
import { TestService } from '../test/support/service.ts';
import { launchChromium } from './support/chromium.ts';
import { check, printTally } from './support/tally.ts';

const MARKUP = '<img src=x onerror="document.title = 1"> <b>Buy now</b>';
const [screenshots] = process.argv.slice(2);
const service = new TestService();
const browser = await launchChromium();
const faults: string[] = [];

async function open(): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1180, height: 760 } });
  page.setDefaultTimeout(30_000);
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('request', (request) => request.url().startsWith(service.url) || faults.push(request.url()));
  page.on('console', (line) => /Content.Security|Trusted/i.test(line.text()) && faults.push(line.text()));
  page.on('dialog', (dialog) => dialog.accept());
  await page.goto(`${service.url}/admin`);
  return page;
}

const sees = (page: Page, text: string | RegExp): Promise<void> => page.getByText(text).first().waitFor();
const press = (page: Page, role: 'link' | 'button', name: string): Promise<void> =>
  page.getByRole(role, { name, exact: true }).first().press('Enter');

async function capture(page: Page, name: string): Promise<void> {
  if (screenshots) await page.screenshot({ path: join(screenshots, `${name}.png`) });
}

async function signIn(page: Page, { email, password }: { email: string; password: string }): Promise<void> {
  await page.locator('input[name=email]:focus').fill(email);
  await page.keyboard.press('Tab');
  await page.keyboard.type(password);
  await page.keyboard.press('Enter');
}

/** A week of members, posts and replies, so that the charts have something to show. */
async function liveAWeek(): Promise<void> {
  const members = await service.members('member', 'member');
  for (const busyness of [1, 2, 2, 4, 3, 5, 6]) {
    service.clock.advance(DAY);
    for (let joined = 0; joined < busyness / 2; joined++) members.unshift(await service.member());
    await befriend(members[0], members[1], members[2]);
    const active = members.slice(0, busyness + 1);
    const posts = await Promise.all(active.map((member) => write(member)));
    await Promise.all(posts.slice(busyness % 3).map((post) => comment(members.at(-1), post)));
    await Promise.all(active.flatMap((member) => posts.map((post) => like(member, post))));
    const letter = { recipientId: members.at(-1).id, content: 'Hello' };
    await Promise.all(active.slice(1, 5).map((member) => dataOf(member.post('/api/Chat/messages', letter))));
  }
}

async function checkAdmin(): Promise<void> {
  const [admin, page] = [await service.staff('Admin'), await open()];
  await check('a wrong password is said to be wrong', async () => {
    await signIn(page, { ...admin, password: 'not the password' });
    await sees(page, 'The email or the password is wrong.');
    await capture(page, 'sign-in');
  });
  await check('an admin signs in by keyboard, with a second factor', async () => {
    const { secret } = await dataOf(admin.post('/api/Authentication/setup-2fa'));
    const code = (): string => new TOTP({ secret }).generate({ timestamp: service.clock.now().getTime() });
    await dataOf(admin.post('/api/Authentication/enable-2fa', { code: code() }));
    service.clock.advance(MINUTE);
    await page.reload();
    await signIn(page, admin);
    await page.locator('input[name=code]:focus').fill(code());
    await page.keyboard.press('Enter');
    await sees(page, `@${admin.username}`);
  });
  await check("the charts show each day's figure", async () => {
    await service.settled();
    await press(page, 'link', '7 days');
    await page.locator('[aria-current=true]', { hasText: '7 days' }).waitFor();
    const titles = await page
      .getByRole('img', { name: /^Posts by day/ })
      .locator('span')
      .evaluateAll((bars) => bars.map((bar) => Number(bar.title.split(': ')[1])));
    assert.deepEqual(titles, [2, 3, 3, 5, 4, 6, 7]);
    await capture(page, 'activity');
  });
  await check('a rebuild is followed to its end', async () => {
    await press(page, 'link', 'Projections');
    await press(page, 'button', 'Rebuild core');
    await page.getByRole('progressbar').waitFor();
    await capture(page, 'projections');
    await sees(page, /^Rebuilt /);
  });
  await check('the event browser goes from a request to its stream, and shows new events', async () => {
    const { data: post, headers } = await admin.post(`/api/Post/users/${admin.id}`, { caption: 'One' });
    await press(page, 'link', 'Events');
    await page.getByLabel('Request').fill(headers.get('x-request-id'));
    await page.keyboard.press('Enter');
    await press(page, 'link', `post-${post.id}`);
    await page.locator(`input[name=stream]:not(:placeholder-shown)`).waitFor();
    await dataOf(admin.put(`/api/Post/${post.id}`, { caption: 'Two' }));
    await page.locator('summary', { hasText: 'PostEdited' }).press('Enter');
    assert.deepEqual(await page.locator('summary').allTextContents(), ['PostCreated', 'PostEdited']);
    await capture(page, 'events');
  });
  await check('failed jobs are retried and discarded', async () => {
    await service.sql(
      `select graphile_worker.add_job('retired-job', max_attempts => 1) from generate_series(1, 2)`,
    );
    const retired = `(select id from graphile_worker._private_tasks where identifier = 'retired-job')`;
    await service.sql(
      `update graphile_worker._private_jobs set attempts = 1, last_error = $1 where task_id = ${retired}`,
      [MARKUP],
    );
    await press(page, 'link', 'Jobs');
    await sees(page, MARKUP);
    await capture(page, 'jobs');
    await press(page, 'button', 'Retry');
    await sees(page, 'Failed (1)');
    await press(page, 'button', 'Discard');
    await sees(page, 'Failed (0)');
    await service.sql(`delete from graphile_worker._private_jobs where task_id = ${retired}`);
  });
  await check('an expired token is renewed, and an ended session leads to the sign-in', async () => {
    service.clock.advance(31 * DAY);
    await press(page, 'link', 'Activity');
    await sees(page, 'Open reports');
    const { token } = JSON.parse(await page.evaluate(`sessionStorage.getItem('kith-console')`));
    await dataOf(
      service.anonymous.post('/api/Authentication/logout', {}, { authorization: `Bearer ${token}` }),
    );
    await press(page, 'link', 'Jobs');
    await sees(page, 'Sign in to Kith');
  });
}

async function checkModerator(): Promise<void> {
  const [author, reader] = await service.members('author', 'reader');
  const form = formOf(['caption', MARKUP], ['mediaFiles', await jpeg(480, 320)]);
  const post = await dataOf(author.post(`/api/Post/users/${author.id}`, form));
  await service.settled();
  await dataOf(
    reader.post('/api/Moderation/report', { targetType: 'Post', targetId: post.id, reason: MARKUP }),
  );
  const page = await open();

  await check('a moderator gets the queue only', async () => {
    await signIn(page, await service.staff('Moderator'));
    await sees(page, 'Showing 1 of 1.');
    await page.goto(`${service.url}/admin#projections`);
    await sees(page, 'Showing 1 of 1.');
    assert.deepEqual(await page.locator('header a').allTextContents(), ['Moderation']);
  });
  await check("the queue shows the picture, and members' text as text", async () => {
    await page.locator('main img').evaluate((picture) => picture.decode());
    assert.deepEqual(await page.locator('blockquote, bdi').allTextContents(), [MARKUP, MARKUP]);
    await capture(page, 'moderation');
  });
  await check('hiding takes the post from readers, and the report from the queue', async () => {
    assert.equal((await reader.get(`/api/Post/${post.id}`)).status, 200);
    await press(page, 'button', 'Hide');
    await sees(page, 'There are none.');
    assert.equal((await reader.get(`/api/Post/${post.id}`)).status, 404);
  });
  await check('after signing out, a member who is not staff gets nothing', async () => {
    await press(page, 'button', 'Sign out');
    await signIn(page, reader);
    await sees(page, 'No access');
    assert.equal(await page.locator('header a').count(), 0);
  });
  await check('no script failed, broke the policy or reached another origin', async () =>
    assert.deepEqual(faults, []),
  );
  await check('the policy forbids making HTML from a string', () =>
    assert.rejects(page.evaluate(`document.body.innerHTML = '<b>x</b>'`), /TrustedHTML/),
  );
}

try {
  await service.create({ ACCESS_TOKEN_TTL_SECONDS: String((30 * DAY) / 1000) });
  try {
    await liveAWeek();
    await checkAdmin();
    await checkModerator();
  } finally {
    await service.destroy();
  }
} finally {
  await browser.close();
  await cleanUp();
}
printTally();
