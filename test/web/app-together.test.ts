import { expect } from 'chai';
import { befriend, feed, like, write } from '../support/actions.ts';
import { card, dialog, loseAnswer, pick, say, useApp } from '../support/app.ts';
import { button, fill, follow, inspect, press, sees } from '../support/browser.ts';
import { dataOf } from '../support/client.ts';
import { jpeg } from '../support/media.ts';
import { useService } from '../support/service.ts';

const MARKUP = '<img src=x onerror=alert(1)> مرحبا';

const photo = async () => ({ name: 'lawn.jpg', mimeType: 'image/jpeg', buffer: await jpeg() });

describe("the members' app: two members at once", () => {
  const kith = useService();
  const open = useApp(kith);

  async function friends() {
    const [ann, bob] = await kith.members('ann', 'bob');
    await befriend(ann, bob);
    return [ann, bob];
  }

  it('find each other, post, and see each other react', async () => {
    const [ann, bob] = await kith.members('Annika', 'Bobby');
    await kith.settled();
    const [hers, his] = await Promise.all([open('/search', ann), open('/friends/requests', bob)]);
    await say(hers, 'Search for', 'Bobby');
    await follow(hers.getByRole('main'), 'Bobby Test');
    await press(hers, 'Add friend');
    await press(his, 'Accept');
    await sees(his, 'No requests are waiting.');
    await follow(his, 'Home');
    await sees(his, 'Your feed is empty');

    await follow(hers, 'Home');
    await fill(hers, "What's new?", `${MARKUP} #picnic`);
    await hers.getByLabel('Add photos or videos').setInputFiles(await photo());
    await fill(hers, 'Describe lawn.jpg', 'A green lawn');
    await press(hers, 'Add a poll');
    await fill(hers, 'Option 1', 'Saturday');
    await fill(hers, 'Option 2', 'Sunday');
    await inspect(hers, 'app-composer');
    await press(hers, 'Post');
    await hers.getByAltText('A green lawn').waitFor();

    await press(his, '1 new post');
    await sees(his, MARKUP);
    await his.getByRole('button', { name: 'Sunday' }).press('Enter');
    await sees(his, '1 person voted');
    await press(his, 'Like');
    await button(hers, '1 reaction').waitFor();
    for (const page of [hers, his]) await press(page, 'Comment');
    await say(his, 'Write a comment', 'I will bring cake.');
    await sees(hers, 'I will bring cake.');
    await press(his, 'Save');
    await press(his, 'Share');
    await press(dialog(his), 'Share');
    await sees(hers, '1 comment · 1 share');
    await inspect(hers, 'app-comments');

    await follow(his, 'Saved');
    await follow(card(his, MARKUP), '#picnic');
    await his.getByRole('heading', { name: '#picnic' }).waitFor();
    await sees(his, MARKUP);
    await hers.getByRole('link', { name: /^Notifications \d+ new/ }).press('Enter');
    await hers.getByRole('link', { name: /commented on your post/ }).press('Enter');
    await sees(hers, 'I will bring cake.');
  });

  it('chat with typing and receipts, and lose nothing while offline', async () => {
    const [ann, bob] = await friends();
    const [hers, his] = await Promise.all([open(`/profile/${bob.username}`, ann), open('/chat', bob)]);
    await follow(hers, 'Message bob Test');
    await say(hers, 'Write a message', MARKUP);
    await sees(hers, '· Sent');
    await his.getByRole('link', { name: MARKUP }).press('Enter');
    await sees(hers, '· Seen');
    await his.getByLabel('Write a message').pressSequentially('Hel');
    await sees(hers, 'is typing…');

    await his.context().setOffline(true);
    await sees(his, 'You are offline.');
    await his.keyboard.type('lo\n');
    await sees(his, 'Sending…');
    await say(his, 'Write a message', 'Again');
    await say(hers, 'Write a message', 'Are you there?');
    await sees(hers, '· Sent');
    await pick(hers, hers.locator('.message', { hasText: MARKUP }), 'Message options', 'Unsend');
    await dialog(hers).waitFor({ state: 'hidden' });
    await loseAnswer(his, '**/api/Chat/messages');
    await his.context().setOffline(false);
    for (const page of [hers, his]) {
      await page.locator('.message:not(.unsent)', { hasText: 'Again' }).waitFor();
      await sees(page.getByRole('log'), 'Are you there?');
      expect(await page.locator('.message .written').allTextContents()).to.deep.equal([
        'Are you there?',
        'Hello',
        'Again',
      ]);
    }
  });

  it('keeps a draft, posts it once, and catches up on what it missed', async () => {
    const [ann, bob] = await friends();
    const page = await open('/', ann);
    await fill(page, "What's new?", 'Only once');
    await page.getByLabel('Who sees it').selectOption('Friends');
    await page.reload();
    await page.getByLabel('Who sees it').waitFor();
    await page.getByLabel('Add photos or videos').setInputFiles(await photo());
    await loseAnswer(page, `**/api/Post/users/${ann.id}`);
    await press(page, 'Post');
    await sees(page, 'The server cannot be reached.');
    await button(page, 'Post').dblclick();
    await card(page, 'Only once').waitFor();
    const [post, ...others] = await feed(ann);
    expect(others.filter(({ author }) => author.id === ann.id)).to.deep.equal([]);
    expect([post.visibility, post.media.length]).to.deep.equal(['Friends', 1]);
    expect(await page.getByLabel("What's new?").inputValue()).to.equal('');

    await press(card(page, 'Only once'), 'Comment');
    await loseAnswer(page, '**/api/Comment');
    await say(page, 'Write a comment', 'And this too');
    await sees(page, 'The server cannot be reached.');
    await page.reload();
    await press(card(page, 'Only once'), 'Comment');
    await Promise.all([page.waitForResponse('**/api/Comment'), press(page, 'Send')]);
    expect((await dataOf(ann.get(`/api/Post/${post.id}`))).commentsCount).to.equal(1);

    await page.context().setOffline(true);
    await sees(page, 'You are offline.');
    await like(bob, post);
    await write(bob, 'While you were away');
    await kith.settled();
    await page.context().setOffline(false);
    await button(card(page, 'Only once'), '1 reaction').waitFor();
    await press(page, '1 new post');
    await sees(page, 'While you were away');
  });

  it('tell and answer a story; report, mute and block', async () => {
    const [ann, bob] = await friends();
    await write(ann, 'Something rude');
    const hers = await open('/', ann);
    await press(hers, 'Add a story');
    await fill(hers, 'Say something, for 24 hours', 'At the beach');
    await press(hers, 'Add to your story');
    await dialog(hers).waitFor({ state: 'hidden' });

    const his = await open('/', bob);
    await his.getByRole('navigation', { name: 'Stories' }).getByRole('link').press('Enter');
    await sees(his, 'At the beach');
    await say(his, 'Write a reply', 'Looks warm');
    await hers.getByRole('link', { name: 'Chat 1 new' }).waitFor();
    await press(his, 'Close');

    await pick(his, card(his, 'Something rude'), 'Post options', 'Report');
    await fill(his, 'What is wrong?', 'It is rude.');
    await press(his, 'Send report');
    await sees(his, 'A moderator will look at it.');
    await pick(his, card(his, 'Something rude'), 'Post options', /^Mute/);
    await card(his, 'Something rude').waitFor({ state: 'detached' });
    await his.goto(`${kith.url}/profile/${ann.id}`);
    await pick(his, his, 'Profile options', /^Unmute/);
    await dialog(his).waitFor({ state: 'hidden' });
    await pick(his, his, 'Profile options', /^Block/);
    await sees(his, 'Blocked.');
    await hers.goto(`${kith.url}/profile/${bob.id}`);
    await sees(hers, 'Not found');
    await follow(his, 'Settings');
    await follow(his, 'Blocking');
    await press(his, 'Unblock');
    await button(his, 'Unblock').waitFor({ state: 'detached' });
    expect(await dataOf(ann.get(`/api/Authentication/user/${bob.id}`))).to.include({ id: bob.id });
  });
});
