import { expect } from 'chai';
import { comment, like, write } from '../support/actions.ts';
import { button, fill, follow, inspect, mistype, press, sees, useBrowser } from '../support/browser.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { formOf, jpeg } from '../support/media.ts';
import { useService } from '../support/service.ts';

const MARKUP = '<img src=x onerror="document.title = 1"> <b>Buy now</b>';

describe("the console's sections", () => {
  const kith = useService();
  const open = useBrowser(kith);
  let admin;
  let ann;
  let bob;
  before(async () => {
    admin = await kith.staff('Admin');
    [ann, bob] = await kith.members('ann', 'bob');
  });

  it('decides one case for a double click, keeps the other notes, and undoes it later', async () => {
    const form = formOf(['caption', MARKUP], ['mediaFiles', await jpeg(480, 320)]);
    const posts = [await write(ann, 'First'), await dataOf(ann.post(`/api/Post/users/${ann.id}`, form))];
    await kith.settled();
    for (const { id } of posts) {
      await dataOf(bob.post('/api/Moderation/report', { targetType: 'Post', targetId: id, reason: MARKUP }));
    }
    const statuses = () => Promise.all(posts.map(({ id }) => statusOf(bob.get(`/api/Post/${id}`))));
    const page = await open('/admin/settings', await kith.staff('Moderator'));
    const [first, second] = ['First', 'Reported by'].map((hasText) =>
      page.getByRole('article').filter({ hasText }),
    );
    const pictured = second.filter({ has: page.locator('img') });
    await pictured.locator('img').evaluate((picture) => picture.decode());
    expect(await page.locator('header a').allTextContents()).to.deep.equal([
      'Moderation',
      'Appeals',
      'Decisions',
      'Members',
      'Sign-ups',
      'Invitations',
      'Blocklists',
      'Tickets',
    ]);
    expect(await pictured.locator('.written, bdi').allTextContents()).to.deep.equal([MARKUP, MARKUP]);

    await fill(pictured, 'Note for the log', 'Half written');
    await fill(first, 'Note for the log', 'Spam');
    await button(first, 'Hide').hover();
    await page.mouse.down();
    await page.mouse.up();
    await button(first, 'Unhide').hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    expect(await pictured.getByLabel('Note for the log').inputValue()).to.equal('Half written');
    await inspect(page, 'moderation');
    await follow(page, 'Resolved');
    await button(page, 'Unhide').waitFor();
    expect(await statuses()).to.deep.equal([404, 200]);
    await press(page, 'Unhide');
    await sees(page, 'Shown.');
    expect(await statuses()).to.deep.equal([200, 200]);
    await follow(page, 'Decisions');
    await sees(page, 'Spam');
    await inspect(page, 'decisions');
    await follow(page, 'Moderation');
    expect(await pictured.getByLabel('Note for the log').inputValue()).to.equal('Half written');
  });

  it('finds, appoints, suspends and rescues a member', async () => {
    const cat = await kith.member('cat');
    const page = await open('/admin/members', admin);
    await sees(page, cat.email);
    await inspect(page, 'members');
    await fill(page, 'Name, username, email or id', `@${cat.username}`);
    await press(page, 'Find');
    await page.getByText(ann.email).waitFor({ state: 'detached' });
    await follow(page, `@${cat.username}`);
    await press(page, 'Make moderator');
    await button(page, 'Remove as moderator').waitFor();
    mistype(page);
    await fill(page, 'New email', 'not an address');
    await press(page, 'Change the email');
    await sees(page, 'This must be an email address.');
    await press(page, 'Reset the password');
    await sees(page, /reset-password\?/);
    await fill(page, 'Reason', 'Stolen');
    await press(page, 'Suspend');
    await button(page, 'Reinstate').waitFor();
    expect(await dataOf(admin.get(`/api/admin/users/${cat.id}`))).to.deep.include({
      status: 'Suspended',
      roles: ['User', 'Moderator'],
    });
    await inspect(page, 'member');
  });

  it('answers a ticket and a contact message', async () => {
    const ticket = await dataOf(
      ann.post('/api/tickets', { subject: 'No mail', description: 'Nothing arrives.' }),
    );
    await dataOf(
      kith.anonymous.post('/api/Contact', {
        name: 'A Visitor',
        email: 'visitor@example.com',
        subject: 'Hello',
        message: 'שלום, מה נשמע?',
      }),
    );
    const page = await open('/admin/tickets', admin);
    await sees(page, 'No mail');
    await inspect(page, 'tickets');
    await follow(page, 'No mail');
    await press(page, 'Take it');
    await sees(page, 'In progress');
    await fill(page, 'Reply', 'Look in the spam folder.');
    await press(page, 'Send');
    await sees(page.getByRole('article'), 'Look in the spam folder.');
    await inspect(page, 'ticket');
    await dataOf(ann.post('/api/ticket-comments', { ticketId: ticket.id, content: 'It is not there.' }));
    await press(page, 'Resolve');
    await sees(page, 'Someone has changed this');
    await sees(page, 'It is not there.');
    await press(page, 'Resolve');
    await button(page, 'Reopen').waitFor();
    expect(await dataOf(ann.get(`/api/tickets/${ticket.id}`))).to.include({
      status: 'Resolved',
      commentCount: 2,
    });

    await follow(page, 'Contact');
    await sees(page, 'A Visitor');
    await inspect(page, 'contact');
    await follow(page, 'Hello');
    await fill(page, 'Reply', 'Welcome.');
    await press(page, 'Send by mail');
    await sees(page.getByRole('article'), 'Welcome.');
    await inspect(page, 'contact-message');
  });

  it('drafts, edits and schedules a campaign', async () => {
    const page = await open('/admin/campaigns', admin);
    await page.getByText('New campaign').press('Enter');
    await fill(page, 'Subject', 'News');
    await fill(page, 'Body', 'There is *news*.');
    await fill(page, 'Joined after', '2020-01-01');
    await inspect(page, 'campaigns');
    await press(page, 'Save the draft');
    await press(page, 'Edit');
    await fill(page, 'Subject', 'Good news');
    await press(page, 'Save');
    await page.getByLabel('Send at').fill('2099-01-01T09:00');
    await press(page, 'Schedule');
    await button(page, 'Unschedule').waitFor();
    const [campaign] = await dataOf(admin.get('/api/EmailCampaign'));
    expect(campaign).to.deep.include({
      subject: 'Good news',
      status: 'Scheduled',
      audience: { joinedAfter: '2020-01-01T00:00:00.000Z' },
    });
    await inspect(page, 'campaign');
  });

  it('changes only the settings that were edited, and puts one back', async () => {
    const page = await open('/admin/settings', admin);
    await fill(page, 'Screening flag words', 'one phrase\nanother');
    await page.getByLabel('Registration open').uncheck();
    await press(page, 'Save site');
    await sees(page, 'Registration open: from the default to false');
    await inspect(page, 'settings');
    await press(page, 'Save screening');
    await sees(page, 'Screening flag words: from');
    await press(page, 'Go back to true');
    await sees(page, 'Registration open: from false');
    expect(await page.getByLabel('Registration open').isChecked()).to.equal(true);
    expect(await dataOf(admin.get('/api/ApplicationSettings'))).to.deep.include({
      overridden: ['screeningFlagWords'],
      screeningFlagWords: ['one phrase', 'another'],
    });
  });

  it('charts activity, makes and downloads a backup, and rebuilds a track', async () => {
    await kith.settled();
    const page = await open('/admin', admin);
    await page.getByRole('img', { name: /^Sign-ups by day. Peak/ }).waitFor();
    await inspect(page, 'activity');
    await follow(page, 'Backups');
    await press(page, 'Back up now');
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download')]);
    expect(download.suggestedFilename()).to.equal((await dataOf(admin.get('/api/admin/backup')))[0].name);
    await inspect(page, 'backups');
    await follow(page, 'Projections');
    await press(page, 'Rebuild analytics');
    await sees(page, 'Rebuilding analytics finished');
    await inspect(page, 'projections');
  });

  it('finds the events about a post', async () => {
    const post = await write(ann);
    await comment(bob, post);
    await like(bob, post);
    await kith.settled();
    const page = await open('/admin/events?type=LogStarted', admin);
    await fill(page, 'Type', '');
    await fill(page, 'Any id', post.id);
    await press(page, 'Search');
    await sees(page, 'ReactionAdded');
    await inspect(page, 'events');
    await follow(page, `post-${post.id}`);
    await page.getByText('ReactionAdded').waitFor({ state: 'detached' });
    await sees(page, 'PostCreated');
  });

  it('opens on the jobs that are going wrong, and discards one', async () => {
    const retired = `task_id = (select id from graphile_worker._private_tasks where identifier = 'retired')`;
    await kith.sql(`select graphile_worker.add_job('retired', max_attempts => 2, run_at => now() + '1 day')`);
    await kith.sql(
      `update graphile_worker._private_jobs set attempts = 1, last_error = $1 where ${retired}`,
      [MARKUP],
    );
    const page = await open('/admin/jobs', admin);
    await sees(page, 'Going wrong: retired (1 retrying)');
    await sees(page, MARKUP);
    await inspect(page, 'jobs');
    await kith.sql(`update graphile_worker._private_jobs set attempts = 2 where ${retired}`);
    await page.reload();
    await press(page, 'Discard');
    await sees(page, 'Failed (0)');
  });
});
