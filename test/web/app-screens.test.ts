import { expect } from 'chai';
import sinon from 'sinon';
import { inventGraph, seededPick } from '../../src/cli/seed/invention.ts';
import { seed } from '../../src/cli/seed/seed.ts';
import { befriend } from '../support/actions.ts';
import { card, dialog, pick, useApp } from '../support/app.ts';
import { button, fill, follow, inspect, press, sees } from '../support/browser.ts';
import { dataOf } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { PASSWORD, useService } from '../support/service.ts';

describe("the members' app: a seeded community", () => {
  const kith = useService();
  const open = useApp(kith);
  let host;

  before(async () => {
    const picker = seededPick();
    const plan = {
      graph: inventGraph(16, picker),
      posts: 40,
      password: PASSWORD,
      pick: picker,
      hasShowcase: true,
    };
    const progressBars = sinon.stub(process.stderr, 'write');
    await seed(kith.services, plan, new AbortController().signal).finally(() => progressBars.restore());
    host = await kith.logIn({ email: 'user1@example.com', password: PASSWORD });
  });

  /** Every control has a name for screen readers, and the screen fits both widths. */
  async function look(page, name, text) {
    await sees(page.getByRole('main'), text);
    await page.getByRole('progressbar').first().waitFor({ state: 'detached' });
    const outline = await page.locator('body').ariaSnapshot();
    expect(
      outline.match(/- (button|link|textbox|combobox|checkbox|img)(:?$| \[)/gm),
      `unnamed in ${name}`,
    ).to.equal(null);
    await inspect(page, `app-${name}`);
  }

  it('has something on every screen', async () => {
    const page = await open('/', host);
    const go = (name) => page.getByRole('link', { name }).first().press('Enter');
    await look(page, 'feed', 'Left the house at five');
    const ferry = card(page, 'the last ferry home');
    await ferry.getByRole('link').first().press('Enter');
    await button(page, 'Profile options').waitFor();
    await page.goBack();
    await eventually(async () =>
      expect((await ferry.boundingBox()).y, 'its place after Back').to.be.within(-100, 800),
    );
    const supper = card(page, 'The street supper');
    await press(supper, 'Comment');
    await supper.locator('.comment').first().waitFor();
    expect(await supper.locator('.comment .written').first().textContent()).to.match(
      /^I can bring two tables/,
    );
    await page.getByRole('navigation', { name: 'Stories' }).getByRole('link').first().press('Enter');
    await button(page, 'Next story').waitFor();
    await inspect(page, 'app-story');

    for (const [link, name, text] of [
      [/^Search/, 'discover', 'Trending this week'],
      ['#outdoors', 'hashtag', 'Left the house at five'],
      [/^Friends/, 'requests', 'We met at the repair café.'],
      [/^All$/, 'friends', 'Bruno'],
      [/^Bruno/, 'profile', 'A sample member.'],
      [/^Photos$/, 'photos', 'A sample member.'],
      [/^Chat/, 'chats', 'Street supper'],
      [/See you there/, 'conversation', 'Then I will bring buns.'],
      [/^Notifications/, 'notifications', 'wants to be your friend'],
      [/^Groups$/, 'groups', 'members'],
      [/^Events$/, 'events', 'going'],
      [/^Blogs$/, 'blogs', 'One pot, six tables'],
      ['A year of walking', 'blog', 'Dry socks'],
      [/^Saved$/, 'saved', 'Posts that you save'],
      [/^Help$/, 'help', 'You have asked nothing yet.'],
      [/^Settings$/, 'settings-profile', 'Cover picture'],
      [/^Privacy$/, 'settings-privacy', 'Who can message you'],
      [/^Blocking$/, 'settings-muted', 'Muted words'],
      [/^Notifications$/, 'settings-notifications', 'Quiet from'],
      [/^Security$/, 'settings-security', 'This one'],
      [/^Account$/, 'settings-account', 'Your data'],
    ]) {
      const isSection = name.startsWith('settings-') && name !== 'settings-profile';
      await (isSection ? page.getByRole('main').getByRole('link', { name: link }).press('Enter') : go(link));
      await look(page, name, text);
    }
  });

  it('shows a visitor what is public, and says when a screen cannot load', async () => {
    const [blog] = await dataOf(kith.anonymous.get('/api/Blog'));
    const [post] = await dataOf(host.get('/api/Search/posts?q=socks'));
    const page = await open(`/blogs/${encodeURIComponent(blog.slug)}`);
    await look(page, 'public-blog', 'Dry socks');
    await page.route('**/api/Post/*', (route) => route.abort(), { times: 1 });
    await page.goto(`${kith.url}/posts/${post.id}`);
    await look(page, 'failed', 'The server cannot be reached.');
    await look(page, 'public-post', 'Left the house at five');
  });

  it('lets two members start a group, and fill an event', async () => {
    const [ann, bob] = await kith.members('ann', 'bob');
    await befriend(ann, bob);
    const hers = await open('/groups', ann);
    await press(hers, 'New group');
    await fill(hers, 'Name', 'Night walkers');
    await inspect(hers, 'app-new-group');
    await press(hers, 'Create');
    await fill(hers, 'Write to the group', 'Bring a torch.');
    await press(hers, 'Post');
    await card(hers, 'Bring a torch.').waitFor();
    await inspect(hers, 'app-group');

    const his = await open(new URL(hers.url()).pathname, bob);
    await sees(his, 'Only its members can read it.');
    await press(his, 'Ask to join');
    await button(his, 'Withdraw request').waitFor();
    await follow(hers, 'Manage');
    await button(hers, 'Approve').waitFor();
    await inspect(hers, 'app-manage-group');
    await press(hers, 'Approve');
    await sees(his, 'Bring a torch.');

    await follow(hers.getByRole('main'), 'Events');
    await press(hers, 'New event');
    await fill(hers, 'Title', 'Full moon walk');
    await fill(hers, 'Starts', `${kith.clock.now().getFullYear() + 1}-06-01T21:00`);
    await fill(hers, 'Places, if limited', '1');
    await inspect(hers, 'app-new-event');
    await press(dialog(hers), 'Create');
    await press(hers, 'Going');
    await sees(hers, '1 of 1 places taken');
    await follow(his.getByRole('main'), 'Events');
    await his.getByRole('link', { name: 'Full moon walk' }).press('Enter');
    await press(his, 'Going');
    await look(his, 'event', 'You are number 1 on the waiting list.');
    await pick(hers, hers, 'Event options', 'Cancel the event');
    await sees(his, 'Cancelled');
  });
});
