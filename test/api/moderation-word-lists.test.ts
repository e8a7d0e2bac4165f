import { expect } from 'chai';
import { comment, write } from '../support/actions.ts';
import { startGroup, tell } from '../support/chat.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { PASSWORD, useService } from '../support/service.ts';

describe('word lists, with screening off', () => {
  const kith = useService();
  let admin;
  let ann;
  let bob;
  let older;
  before(async () => {
    [admin, [ann, bob]] = [await kith.staff(), await kith.members('ann', 'bob')];
    older = await write(ann, 'A night at the casino');
    await dataOf(
      admin.put('/api/ApplicationSettings', {
        screeningRejectWords: ['casino，赌场'],
        screeningFlagWords: 'lotto\tbingo',
      }),
    );
  });

  it('refuse a listed word in all that members write for others, and name the field', async () => {
    const word = 'Visit our CASINO';
    const [post, message, group] = [await write(ann), await tell(ann, bob), await startGroup(ann, [bob])];
    const aComment = await comment(ann, post);
    const blog = await dataOf(
      ann.post('/api/Blog', { title: 'Notes', content: 'Text', status: 'Published' }),
    );
    const draft = await dataOf(ann.post('/api/Blog', { title: 'Notes', content: word }));
    const newcomer = { email: 'new@example.com', username: 'newcomer', password: PASSWORD };
    for (const [field, call] of [
      ['caption', () => ann.post(`/api/Post/users/${ann.id}`, { caption: '来赌场玩' })],
      ['caption', () => ann.put(`/api/Post/${post.id}`, { caption: word })],
      ['content', () => ann.post('/api/Comment', { postId: post.id, content: word })],
      ['content', () => ann.put(`/api/Comment/${aComment.id}`, { content: word })],
      ['content', () => ann.post(`/api/Story/users/${ann.id}`, { content: word })],
      ['content', () => ann.post('/api/Chat/messages', { recipientId: bob.id, content: word })],
      ['content', () => ann.put(`/api/Chat/messages/${message.id}`, { content: word })],
      ['name', () => ann.put(`/api/Chat/groups/${group.id}`, { name: word })],
      ['tags', () => ann.put(`/api/Blog/${blog.id}`, { tags: ['casino'] })],
      ['content', () => ann.post(`/api/Blog/${draft.id}/publish`)],
      ['content', () => bob.post('/api/blog-comments', { blogId: blog.id, content: word })],
      ['bio', () => ann.put('/api/Authentication/update-profile', { bio: word })],
      ['message', () => ann.post('/api/Friendship/send-request', { toUserId: admin.id, message: word })],
      [
        'fullName',
        () => kith.anonymous.post('/api/Authentication/register', { ...newcomer, fullName: word }),
      ],
    ]) {
      expect((await call()).error?.details, String(call)).to.have.keys(field);
    }
    await dataOf(kith.anonymous.post('/api/Authentication/register', { ...newcomer, fullName: 'New Comer' }));
  });

  it('let an author narrow an older post, and anyone quote the word to the staff', async () => {
    expect(await statusOf(ann.put(`/api/Post/${older.id}`, { visibility: 'OnlyMe' }))).to.equal(200);
    expect(await statusOf(bob.post('/api/tickets', { subject: 'Spam', description: 'casino' }))).to.equal(
      201,
    );
  });

  it('raise one alert for a flagged word, and leave the text on show', async () => {
    const post = await write(ann, 'Play bingo');
    await dataOf(ann.put(`/api/Post/${post.id}`, { visibility: 'Friends' }));
    const aComment = await comment(ann, post, 'Or lotto');
    await kith.settled();
    const alerts = await dataOf(admin.get('/api/Moderation/alerts'));
    expect(alerts.map(({ targetId }) => targetId)).to.have.members([post.id, aComment.id]);
  });
});
