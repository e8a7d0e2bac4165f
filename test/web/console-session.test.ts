import { expect } from 'chai';
import { TOTP } from 'otpauth';
import { button, fill, follow, inspect, press, sees, useBrowser } from '../support/browser.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { useService } from '../support/service.ts';

const ME = '/api/Authentication/me';

describe("the console's session and connection", () => {
  const kith = useService({ ACCESS_TOKEN_TTL_SECONDS: '3600' });
  const open = useBrowser(kith);

  it('signs in by keyboard with a second factor, and renews its token', async () => {
    const admin = await kith.staff('Admin');
    const { secret } = await dataOf(admin.post('/api/Authentication/setup-2fa'));
    const code = () => new TOTP({ secret }).generate({ timestamp: kith.clock.now().getTime() });
    await dataOf(admin.post('/api/Authentication/enable-2fa', { code: code() }));
    kith.clock.advance(60_000);
    const page = await open('/admin');
    await page.locator('[name=email]:focus').fill(admin.email);
    await page.keyboard.press('Tab');
    await page.keyboard.type('not the password\n');
    await sees(page, 'The email or the password is wrong.');
    await inspect(page, 'sign-in');
    await page.locator('[name=password]:focus').fill(admin.password);
    await page.keyboard.press('Enter');
    await page.locator('[name=code]:focus').fill(code());
    await page.keyboard.press('Enter');
    await sees(page, 'Open reports');

    kith.clock.advance(7_200_000);
    await follow(page, 'Members');
    await sees(page, admin.email);
  });

  it('offers a member nothing, and lets no string become HTML', async () => {
    const page = await open('/admin/settings', await kith.member());
    await sees(page, 'No access');
    expect(await page.locator('header a').count()).to.equal(0);
    expect(await page.evaluate(`try { document.body.innerHTML = 'x' } catch ({ name }) { name }`)).to.equal(
      'TypeError',
    );
    expect(await statusOf(kith.anonymous.get('/admin/..%2F..%2Fapp.js'))).to.equal(404);
  });

  it('says that it cannot load the member, and recovers by itself', async () => {
    const page = await open('/admin', await kith.staff('Admin'));
    await sees(page, 'Open reports');
    await page.route(`**${ME}`, (route) => route.abort(), { times: 1 });
    await page.reload();
    await sees(page, 'The server cannot be reached.');
    await sees(page, 'Open reports');
    expect(await page.getByRole('alert').count()).to.equal(0);
  });

  it('ends a session that was left while offline', async () => {
    const admin = await kith.staff('Admin');
    const page = await open('/admin', admin);
    await sees(page, 'Open reports');
    await page.context().setOffline(true);
    await press(page, 'Sign out');
    await sees(page, 'The session stays open until the server can be reached.');
    await page.context().setOffline(false);
    await sees(page, 'Sign in to Kith');
    expect(await statusOf(admin.get(ME))).to.equal(401);
  });

  it('neither loses nor doubles a write whose answer is lost', async () => {
    const admin = await kith.staff('Admin');
    const page = await open('/admin/announcements', admin);
    await fill(page, 'Title', 'Maintenance');
    await fill(page, 'Message', 'Back at nine.');
    await page.route('**/api/Announcement', (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await press(page, 'Announce');
    await sees(page, 'The server cannot be reached.');
    await button(page, 'Announce').dblclick();
    await button(page, 'Withdraw').waitFor();
    await eventually(async () => expect(await page.getByLabel('Title').inputValue()).to.equal(''));
    expect(await dataOf(admin.get('/api/Announcement/history'))).to.have.length(1);
    await inspect(page, 'announcements');
    await press(page, 'Withdraw');
    await sees(page, 'Nothing has been announced.');
  });
});
