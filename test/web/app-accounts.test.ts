import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'chai';
import { TOTP } from 'otpauth';
import { befriend, like, write } from '../support/actions.ts';
import { dialog, useApp } from '../support/app.ts';
import { button, fill, follow, inspect, mistype, press, sees } from '../support/browser.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { startPushService } from '../support/push.ts';
import { PASSWORD, useService } from '../support/service.ts';

async function signUp(page, username, email = `${username}@example.com`) {
  await fill(page, 'Name', 'A Sample');
  await fill(page, 'Username', username);
  await fill(page, 'Email', email);
  await fill(page, 'Password', PASSWORD);
  await press(page, 'Sign up');
}

describe("the members' app: accounts", () => {
  let pushService;
  const kith = useService(async () => {
    pushService = await startPushService();
    return { OUTBOUND_ALLOW_PRIVATE: 'true', OUTBOUND_CA: pushService.ca };
  });
  const open = useApp(kith);
  after(() => pushService.stop());

  it('signs up, turns on a second factor, and comes back with a recovery code', async () => {
    const page = await open('/?sort=recent');
    mistype(page);
    await inspect(page, 'app-sign-in');
    await follow(page, 'Create an account');
    await signUp(page, 'a', 'ada@example.com');
    await page.locator('[name=username][aria-invalid=true]').waitFor();
    await inspect(page, 'app-sign-up');
    await fill(page, 'Username', 'ada');
    await press(page, 'Sign up');
    await sees(page, 'Your feed is empty');
    expect(page.url(), 'what she had opened').to.equal(`${kith.url}/?sort=recent`);
    await press(page, 'Post');
    await sees(page, /^A post needs a caption/);
    await inspect(page, 'app-empty-feed');

    await follow(page, 'Settings');
    await follow(page, 'Security');
    await press(page, 'Set up');
    const secret = await dialog(page).locator('code').textContent();
    await inspect(page, 'app-two-factor');
    await fill(page, 'Code', new TOTP({ secret }).generate({ timestamp: kith.clock.now().getTime() }));
    await press(page, 'Confirm');
    const [recoveryCode] = (await dialog(page).locator('pre').textContent()).split('\n');
    await page.keyboard.press('Escape');
    await press(page, 'Sign out');

    await sees(page, 'Welcome to Kith');
    await fill(page, 'Email', 'ada@example.com');
    await fill(page, 'Password', PASSWORD);
    await press(page, 'Sign in');
    await fill(page, 'Code', recoveryCode);
    await press(page, 'Verify');
    await sees(page, 'Signing in needs a code as well.');
  });

  it('mails a link for a forgotten password', async () => {
    const ann = await kith.member('ann');
    const page = await open('/forgot-password');
    await fill(page, 'Email', ann.email);
    await press(page, 'Send a link');
    await sees(page, 'Check your mail');
    await kith.settled();
    const outbox = join(kith.env.DATA_DIR, 'outbox');
    const mails = await Promise.all(
      (await readdir(outbox)).map((name) => readFile(join(outbox, name), 'utf8')),
    );
    expect(mails.find((mail) => mail.includes(ann.email))).to.include('reset-password');
  });

  it('keeps privacy, ends a session in another browser, exports and closes the account', async () => {
    const ann = await kith.member('ann');
    const [page, other] = await Promise.all([
      open('/settings/privacy', ann),
      open('/chat', await kith.logIn(ann)),
    ]);
    await page.getByLabel('Who can message you').selectOption('Friends');
    await press(page, 'Save');
    await sees(page, 'Saved.');
    expect(await dataOf(ann.get('/api/Privacy'))).to.include({
      whoCanMessage: 'Friends',
      isDiscoverable: true,
    });

    await sees(other, 'No conversations here.');
    await follow(page, 'Security');
    await press(page, 'End');
    await sees(other, 'Welcome to Kith');

    await follow(page, 'Account');
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download a copy')]);
    expect((await readFile(await download.path())).subarray(0, 2).toString()).to.equal('PK');
    await press(page, 'Close account');
    await fill(dialog(page), 'Your password', ann.password);
    await press(page, 'Erase everything');
    await sees(page, 'Welcome to Kith');
    expect(await statusOf(kith.anonymous.post('/api/Authentication/login', ann))).to.equal(401);
  });

  it('lets a member appeal against a warning, and against a suspension', async () => {
    const [ann, moderator] = [await kith.member('ann'), await kith.staff('Moderator')];
    const sanction = (action, reason) =>
      dataOf(moderator.post(`/api/Moderation/users/${ann.id}/${action}`, { reason }));
    await sanction('warn', 'Too many jokes.');
    const page = await open('/notifications', ann);
    await page.getByRole('link', { name: 'Too many jokes.' }).press('Enter');
    await press(page, 'Appeal');
    await fill(page, 'Why is it wrong?', 'They were good.');
    await press(page, 'Send the appeal');
    await sees(page, 'Appealed');
    await inspect(page, 'app-standing');

    await sanction('suspend', 'One more joke.');
    await sees(page, 'Welcome to Kith');
    await fill(page, 'Email', ann.email);
    await fill(page, 'Password', ann.password);
    await press(page, 'Sign in');
    await sees(page, 'One more joke.');
    await fill(page, 'Why is it wrong?', 'It was the last.');
    await inspect(page, 'app-suspended');
    await press(page, 'Send the appeal');
    await sees(page, 'Your appeal has been sent.');
    const appeals = await dataOf(moderator.get('/api/Moderation/appeals'));
    expect(appeals.map(({ message }) => message)).to.deep.equal(['They were good.', 'It was the last.']);
  });

  it('subscribes to push, and its worker shows what arrives', async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    await befriend(ann, bob);
    const post = await write(ann);
    await kith.settled();
    const { publicKey } = await dataOf(ann.get('/api/push-subscriptions/vapid-public-key'));
    const { subscription, received } = pushService.subscribe(publicKey);
    const page = await open('/settings/notifications', ann);
    await page.context().grantPermissions(['notifications']);
    // The browser's own push service is on the internet, so the local one takes its place.
    const { endpoint, ...keys } = subscription;
    await page.evaluate(`void (PushManager.prototype.subscribe = async () =>
      ({ endpoint: '${endpoint}', toJSON: () => (${JSON.stringify({ keys })}) }))`);
    const tools = await page.context().newCDPSession(page);
    let registrationId;
    tools.on('ServiceWorker.workerRegistrationUpdated', ({ registrations }) => {
      registrationId ??= registrations[0]?.registrationId;
    });
    await tools.send('ServiceWorker.enable');
    await button(page, 'Turn on').click();
    await sees(page, 'Notifications are pushed here.');

    await like(bob, post);
    await eventually(() => expect(received).to.have.length(1));
    await tools.send('ServiceWorker.deliverPushMessage', {
      origin: kith.url,
      registrationId,
      data: JSON.stringify(received[0].payload),
    });
    const SHOWN = `navigator.serviceWorker.getRegistration('/app/')
      .then((worker) => worker.getNotifications()).then((all) => all.map(({ data }) => data.actionUrl))`;
    await eventually(async () => expect(await page.evaluate(SHOWN)).to.deep.equal([`/posts/${post.id}`]));
  });

  it('signs up by invitation, or waits for approval', async () => {
    const host = await kith.staff('Admin');
    await kith.restart({ REGISTRATION_MODE: 'invite' });
    const page = await open('/friends/invitations', host);
    await press(page, 'Make an invitation');
    const { pathname, search } = new URL(await page.locator('code').textContent());
    await inspect(page, 'app-invitations');
    const guest = await open(pathname + search);
    await signUp(guest, 'invited');
    await sees(guest, 'For you');

    await kith.restart({ REGISTRATION_MODE: 'approval' });
    const applicant = await open('/sign-up');
    await signUp(applicant, 'applicant');
    await sees(applicant, 'once the staff have approved it');
  });
});
