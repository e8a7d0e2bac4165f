import { expect } from 'chai';
import { comment, write } from '../support/actions.ts';
import { button, fill, follow, inspect, press, sees, useBrowser } from '../support/browser.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { PASSWORD, useService } from '../support/service.ts';

describe('safety in the console', () => {
  const kith = useService({ NEWCOMER_HOURS: '' });
  const open = useBrowser(kith);
  let admin;
  let moderator;
  before(async () => {
    [admin, moderator] = [await kith.staff(), await kith.staff('Moderator')];
  });

  const logIn = (email) => kith.anonymous.post('/api/Authentication/login', { email, password: PASSWORD });

  it("shows a comment as reported, under its post, and refuses to overrule a colleague's decision", async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    const remark = await comment(bob, await write(ann, 'My garden'), 'I will hurt you');
    const report = { targetType: 'Comment', targetId: remark.id, reason: 'A threat' };
    const { id } = await dataOf(ann.post('/api/Moderation/report', report));
    await dataOf(bob.put(`/api/Comment/${remark.id}`, { content: 'Have a nice day' }));
    const page = await open('/admin/moderation', moderator);
    await sees(page, 'A threat');
    expect(await page.locator('.written').allTextContents()).to.deep.equal([
      'My garden',
      'I will hurt you',
      'Have a nice day',
    ]);
    await inspect(page, 'case');
    await dataOf(
      admin.post(`/api/Moderation/reports/${id}/action`, { action: 'hide', reason: 'No threats' }),
    );
    await press(page, 'Delete');
    await sees(page, 'A colleague has acted');
    await button(page, 'Unhide').waitFor();

    await follow(page, `@${bob.username}`);
    await sees(page, 'No threats');
    await fill(page, 'Reason', 'Again');
    await press(page, 'Suspend');
    await button(page, 'Reinstate').waitFor();
    await inspect(page, 'conduct');
    const { appealToken } = (await logIn(bob.email)).error;
    await dataOf(kith.anonymous.post('/api/Moderation/appeals', { appealToken, message: 'I am sorry' }));
    await follow(page, 'Appeals');
    await sees(page, 'I am sorry');
    await inspect(page, 'appeals');
    await press(page, 'Accept');
    await button(page, 'Accept').waitFor({ state: 'detached' });
    expect(await statusOf(logIn(bob.email))).to.equal(200);
  });

  it('removes a wave with one press, and blocks its domain', async () => {
    await Promise.all(
      [...Array(12).keys()].map((n) => kith.member('spam', { email: `spam+${n}@junk.example` })),
    );
    const page = await open('/admin/moderation', moderator);
    await follow(page, 'A wave of new accounts is held, and awaits a decision.');
    await press(page, 'Suspend');
    await sees(page, '12 of them suspended');
    await inspect(page, 'wave');
    await follow(page, '12 new accounts');
    await button(page, 'Reinstate these 12').waitFor();
    await inspect(page, 'sign-ups');

    await follow(page, 'Blocklists');
    await fill(page, 'Email domains', 'junk.example');
    await dataOf(admin.put('/api/Moderation/blocklists', { emailDomains: ['other.example'] }));
    await press(page, 'Save');
    await sees(page, 'Saved.');
    await inspect(page, 'blocklists');
    const { emailDomains } = await dataOf(admin.get('/api/Moderation/blocklists'));
    expect(emailDomains).to.deep.equal(['other.example', 'junk.example']);
  });

  it('switches to approval, approves a sign-up, makes a code, and shows it all in the audit log', async () => {
    const page = await open('/admin/settings', admin);
    await page.getByLabel('Registration mode').selectOption('approval');
    await press(page, 'Save site');
    await sees(page, 'Registration mode: from');
    const { email } = await kith.member('cat');
    await follow(page, 'Sign-ups');
    await follow(page, 'Awaiting approval');
    await press(page, 'Approve');
    await sees(page, 'Nobody matches.');
    expect(await statusOf(logIn(email))).to.equal(200);
    await follow(page, 'Invitations');
    await press(page, 'Make a code');
    await sees(page, '0 of 1');
    await inspect(page, 'invitations');
    await follow(page, 'Audit log');
    await sees(page, 'Sign up approved');
    await sees(page, 'registrationMode');
    await inspect(page, 'audit');
  });
});
