import { grantRole } from '../../src/commands/accounts/roles.ts';
import { newCommand } from '../../src/commands/engine/command.ts';
import { befriend, comment, like, write } from './actions.ts';
import { says } from './assistant.ts';
import { dataOf } from './client.ts';
import { formOf, jpeg } from './media.ts';

// Fields that take no free text are marked by a value that nobody else has.
const BIRTHDAY = '1907-03-29';
const ADDRESS = '198.51.100.207';
const TIME_ZONE = 'Pacific/Chatham';

export const marksOf = (word) => new RegExp([word, BIRTHDAY, ADDRESS, TIME_ZONE].join('|'), 'i');

/** A member who has put `word` into every personal field there is. Each text also says where it was put. */
export async function markedMember(kith, word, model) {
  const at = (place) => `${word} ${place}`;
  const newcomer = await kith.member(
    'x',
    {
      username: word,
      email: `former.${word}@example.com`,
      firstName: word,
      lastName: word,
      fullName: `${word} ${word}`,
      dateOfBirth: BIRTHDAY,
      timeZone: TIME_ZONE,
    },
    { 'x-forwarded-for': ADDRESS },
  );
  const [friend, acquaintance, admin] = [await kith.member(), await kith.member(), await kith.staff()];
  const email = `${word}@example.com`;
  await dataOf(admin.post(`/api/admin/users/${newcomer.id}/set-email`, { email }));
  const member = await kith.logIn({ ...newcomer, email });
  const post = (path, body, headers) => dataOf(member.post(path, body, headers));
  const put = (path, body) => dataOf(member.put(path, body));
  await befriend(member, friend);

  await put('/api/Authentication/update-profile', { bio: at('bio') });
  await put('/api/Authentication/update-about-info', {
    location: at('location'),
    work: at('work'),
    education: at('school'),
  });
  await post('/api/Authentication/avatar', formOf(['file', await jpeg()]));
  await put('/api/Notification/settings', { timeZone: TIME_ZONE });
  await put('/api/Mute/words', { words: [at('muted')] });
  await post('/api/Authentication/change-email', {
    newEmail: `next.${word}@example.com`,
    password: member.password,
  });
  await kith.logIn(member, { 'user-agent': at('device') });
  await dataOf(
    admin.post('/api/Authentication/impersonate', { userId: member.id, reason: at('impersonation') }),
  );
  await dataOf(
    admin.post('/api/notification', {
      userId: member.id,
      type: 'General',
      title: at('title'),
      message: at('notice'),
    }),
  );
  await post('/api/Friendship/send-request', { toUserId: acquaintance.id, message: at('request') });

  const form = formOf(['caption', `${at('draft')} #${word}`], ['mediaFiles', await jpeg()]);
  const own = await post(`/api/Post/users/${member.id}`, form, { 'idempotency-key': word });
  await put(`/api/Post/${own.id}`, { caption: `${at('post')} #${word}` });
  await dataOf(friend.post(`/api/Post/${own.id}/share`, {}, { 'idempotency-key': 'share' }));
  await write(member, 'Which?', { poll: { options: [at('option'), 'No'] } });
  const theirs = await write(friend, 'Which?', { poll: { options: ['Yes', 'No'] } });
  for (const choice of [0, 1]) await post(`/api/Post/${theirs.id}/votes`, { choices: [choice] });
  await like(member, theirs);
  await put(`/api/Comment/${(await comment(member, theirs, at('draft'))).id}`, { content: at('comment') });
  await post(`/api/Story/users/${member.id}`, { content: at('story'), caption: at('story caption') });

  const message = await post('/api/Chat/messages', {
    recipientId: friend.id,
    content: at('draft'),
    clientMessageId: word,
  });
  await put(`/api/Chat/messages/${message.id}`, { content: at('message') });
  const attachment = formOf(['recipientId', friend.id]);
  attachment.append('files', new Blob(['A document']), at('file'));
  await post('/api/Chat/messages', attachment);
  await post('/api/media', formOf(['file', await jpeg()], ['altText', at('picture')]));
  const group = await post('/api/Chat/groups', { name: at('draft'), memberIds: [friend.id] });
  await put(`/api/Chat/groups/${group.id}`, { name: at('group') });
  await dataOf(acquaintance.post('/api/StrangerChat/join'));
  await post('/api/StrangerChat/join');
  await post('/api/StrangerChat/messages', { content: at('stranger') });

  const blog = await post('/api/Blog', {
    title: at('blog'),
    summary: at('summary'),
    content: at('article'),
    tags: [word],
    status: 'Published',
  });
  const remark = await post('/api/blog-comments', { blogId: blog.id, content: at('draft') });
  await put(`/api/blog-comments/${remark.id}`, { content: at('remark') });

  const texts = (place) => ({
    title: at(place),
    description: at(place),
    location: at(place),
    timeZone: TIME_ZONE,
  });
  const party = await post('/api/Events', {
    ...texts('draft'),
    startsAt: '2099-01-01',
    visibility: 'Public',
  });
  await put(`/api/Events/${party.id}`, texts('event'));
  await dataOf(friend.put(`/api/Events/${party.id}/response`, { response: 'Going' }));
  const club = await post('/api/Groups', { name: at('draft'), description: word, rules: word });
  await put(`/api/Groups/${club.id}`, { name: at('club') });
  await write(member, at('club post'), { groupId: club.id });

  const ticket = await post('/api/tickets', { subject: at('ticket'), description: at('trouble') });
  await post('/api/ticket-comments', { ticketId: ticket.id, content: at('follow-up') });
  const talk = await post('/api/ai-agent/conversations', { title: at('draft') });
  await put(`/api/ai-agent/conversations/${talk.id}`, { title: at('talk') });
  model.turns.push(says(at('answer')));
  await post(`/api/ai-agent/conversations/${talk.id}/messages`, { content: at('question') });

  const report = await post('/api/Moderation/report', {
    targetType: 'Post',
    targetId: theirs.id,
    reason: at('report'),
  });
  const warning = { action: 'warn', reason: at('warning') };
  const aside = await write(member, 'An aside');
  const complaint = await dataOf(
    friend.post('/api/Moderation/report', { targetType: 'Post', targetId: aside.id, reason: 'Unkind' }),
  );
  await dataOf(admin.post(`/api/Moderation/reports/${complaint.id}/action`, warning));
  const [{ id: sanctionId }] = await dataOf(member.get('/api/Moderation/sanctions'));
  await post('/api/Moderation/appeals', { sanctionId, message: at('appeal') });
  await dataOf(
    admin.post(`/api/Moderation/appeals/${sanctionId}/decision`, {
      decision: 'reject',
      reason: at('refusal'),
    }),
  );
  await grantRole(newCommand(kith.services, undefined), { memberId: member.id, role: 'Admin' });
  await post(`/api/Moderation/reports/${report.id}/action`, { action: 'dismiss', note: at('note') });

  await kith.settled();
  return member;
}

/** The places whose text must be in the member's export. */
export const EXPORTED = [
  'bio',
  'location',
  'work',
  'school',
  'muted',
  'request',
  'post',
  'option',
  'comment',
  'story',
  'story caption',
  'message',
  'group',
  'stranger',
  'event',
  'club',
  'club post',
  'blog',
  'summary',
  'article',
  'remark',
  'report',
  'note',
  'warning',
  'appeal',
  'ticket',
  'trouble',
  'follow-up',
  'talk',
  'question',
  'answer',
];

/** Kith makes these itself, under the key of an item that is erased like any other. */
export const DERIVED = ['MediaProcessed', 'LinkPreviewed'];

/** These hold the site's own records, or a visitor's words. They belong to no account, and go when they are deleted. */
export const OF_NO_MEMBER = [
  'AnnouncementMade',
  'CampaignDrafted',
  'CampaignEdited',
  'ContactMessageReceived',
  'ContactReplyWritten',
  'EvidenceKept',
  'LicenseIssued',
  'WebhookRegistered',
  'WebhookChanged',
];
