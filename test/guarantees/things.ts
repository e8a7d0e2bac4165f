import { randomUUID } from 'node:crypto';
import { newCommand } from '../../src/commands/engine/command.ts';
import { execute } from '../../src/commands/engine/execute.ts';
import * as Conversation from '../../src/domain/assistant/conversation.ts';
import { choose, comment, notificationsOf, welcomeStrangers, write } from '../support/actions.ts';
import { startGroup, tell } from '../support/chat.ts';
import { dataOf } from '../support/client.ts';
import { groupOf, plan } from '../support/groups.ts';
import { formOf, jpeg } from '../support/media.ts';
import { marker } from '../support/service.ts';

const idOf = async (call) => (await dataOf(call)).id;
const audience = (isPublic) => (isPublic ? 'Public' : 'OnlyMe');

const post = ({ owner }, isPublic) =>
  write(owner, 'Hello', { visibility: audience(isPublic), poll: { options: ['Yes', 'No'] } });
const blog = ({ owner }) =>
  dataOf(owner.post('/api/Blog', { title: marker(), content: 'Hello', status: 'Published' }));

async function withdrawnUnless(isPublic, { owner }, made) {
  if (!isPublic) await dataOf(owner.post(`/api/Blog/${made.id}/unpublish`));
  return made;
}

/** Straight into the log, since the route wants an assistant and none is configured. */
export async function startAssistantConversation({ services }, member, title) {
  const ids = { conversationId: randomUUID(), memberId: member.id };
  await execute(newCommand(services, member.id), Conversation.stream(ids.conversationId), (state) =>
    Conversation.start(state, ids, title),
  );
  return ids.conversationId;
}

/** Things that are public or private as asked. Each maker gives a value for the parameter of its name. */
export const PUBLISHABLE = {
  postId: async (cast, isPublic) => (await post(cast, isPublic)).id,
  commentId: async (cast, isPublic) => (await comment(cast.owner, await post(cast, isPublic))).id,
  async storyId({ owner }, isPublic) {
    const story = { content: 'Hello', privacy: audience(isPublic) };
    return (await dataOf(owner.post(`/api/Story/users/${owner.id}`, story))).storyId;
  },
  blogId: async (cast, isPublic) => (await withdrawnUnless(isPublic, cast, await blog(cast))).id,
  slug: async (cast, isPublic) => (await withdrawnUnless(isPublic, cast, await blog(cast))).slug,
  async blogCommentId(cast, isPublic) {
    const made = await blog(cast);
    const id = await idOf(cast.owner.post('/api/blog-comments', { blogId: made.id, content: 'Nice' }));
    await withdrawnUnless(isPublic, cast, made);
    return id;
  },
};

/** Things that are only ever for the `owner`, and perhaps their `partner`. */
const PRIVATE = {
  messageId: async ({ owner, partner }) => (await tell(owner, partner)).id,
  conversationId: async ({ owner, partner }) => (await tell(owner, partner)).conversationId,
  chatGroupId: async ({ owner, partner }) => (await startGroup(owner, [partner])).id,
  groupId: async ({ owner, partner }) => (await groupOf(owner, [partner], { privacy: 'Secret' })).id,
  eventId: async ({ owner }) => (await plan(owner, { visibility: 'Invited' })).id,
  async callId({ owner, partner }) {
    const current = await dataOf(owner.get('/api/Call/current'));
    if (current?.id) await owner.post(`/api/Call/${current.id}/end`);
    return idOf(partner.post('/api/Call', { recipientId: owner.id, type: 'audio' }));
  },
  async friendshipId({ owner, service }) {
    const asker = await service.member('asker');
    return (await dataOf(asker.post('/api/Friendship/send-request', { toUserId: owner.id }))).friendshipId;
  },
  async notificationId({ owner, admin }) {
    await dataOf(
      admin.post('/api/notification', { userId: owner.id, type: 'SecurityAlert', title: 'A', message: 'B' }),
    );
    return (await notificationsOf(owner))[0].id;
  },
  ticketId: ({ owner }) => idOf(owner.post('/api/tickets', { subject: 'Help', description: 'Please' })),
  assistantConversationId: ({ service, owner }) => startAssistantConversation(service, owner, 'Hello'),
  invitationId: ({ owner }) => idOf(owner.post('/api/invitations', {})),
  mediaId: async ({ owner }) => idOf(owner.post('/api/media', formOf(['file', await jpeg()]))),
  async sessionId({ owner, service }) {
    const second = await service.logIn(owner);
    return (await dataOf(second.get('/api/Authentication/sessions'))).find(({ isCurrent }) => isCurrent).id;
  },
};

/** Things that only the staff handle. */
const OFFICIAL = {
  async caseId(cast) {
    const report = { targetType: 'Post', targetId: (await post(cast, true)).id, reason: 'Unkind' };
    return idOf(cast.stranger.post('/api/Moderation/report', report));
  },
  announcementId: ({ admin }) => idOf(admin.post('/api/Announcement', { title: 'News', message: 'Hello' })),
  campaignId: ({ admin }) => idOf(admin.post('/api/EmailCampaign', { subject: 'News', body: 'Hello' })),
  licenseId: ({ admin }) =>
    idOf(admin.post('/api/license/generation', { licensee: 'A club', plan: 'Basic' })),
  async contactId({ admin }) {
    await dataOf(
      admin.post('/api/Contact', { name: 'A visitor', email: 'visitor@example.com', message: marker() }),
    );
    const messages = await dataOf(admin.get('/api/Contact'));
    return messages[0].id;
  },
  async webhookId({ admin, outwardValue }) {
    for (const { id } of await dataOf(admin.get('/api/webhooks'))) await admin.delete(`/api/webhooks/${id}`);
    const url = outwardValue({ path: '/api/webhooks' }, 'url');
    return idOf(admin.post('/api/webhooks', { url, events: ['post.created'], secret: marker() }));
  },
};

export const THINGS = { ...PUBLISHABLE, ...PRIVATE, ...OFFICIAL };

/** Parameters that name a member, who is nobody's possession. */
export const MEMBER_NAMES = ['userId', 'userId2', 'toUserId', 'recipientId', 'authorId', 'memberIds'];

export async function castOf(service) {
  const [owner, partner, stranger] = await service.members('owner', 'partner', 'stranger');
  await welcomeStrangers(owner, partner, stranger);
  await choose(partner, { whoCanSeeFriends: 'Everyone' });
  const [moderator, admin] = [await service.staff('Moderator'), await service.staff('Admin')];
  return { service, owner, partner, stranger, moderator, admin };
}

/** It sets off work over the whole database, so only a long run lets it succeed. */
export const isHeavy = ({ method, path }) =>
  method === 'POST' && /^\/api\/admin\/(backup|projections|elasticsearch)/.test(path);

/** A route that can end its caller's session, or shut the others out, is tried on members of its own. */
export const isDisruptive = ({ method, path, access }) =>
  method !== 'GET' &&
  access !== 'public' &&
  /\/(logout|close-account|[\w-]+-(password|2fa)|update-profile|impersonate|block|suspend|bulk|Privacy)$|\/admin\/users\//.test(
    path,
  );
