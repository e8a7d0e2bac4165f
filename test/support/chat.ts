import { notificationsOf } from './actions.ts';
import { dataOf } from './client.ts';

export const MESSAGES = '/api/Chat/messages';
export const conversationUrl = (id) => `/api/Chat/conversations/${id}`;

export const tell = (member, other, content = 'Hello', fields = {}) =>
  dataOf(member.post(MESSAGES, { recipientId: other.id, content, ...fields }));

export const say = (member, group, content = 'Hello', fields = {}) =>
  dataOf(member.post(MESSAGES, { conversationId: group.id, content, ...fields }));

export const startGroup = (owner, others, name = 'Picnic') =>
  dataOf(owner.post('/api/Chat/groups', { name, memberIds: others.map(({ id }) => id) }));

export const conversationOf = (member, id) => dataOf(member.get(conversationUrl(id)));

/** Oldest first. */
export const historyOf = (member, id) =>
  dataOf(member.get(`${conversationUrl(id)}/messages?sortOrder=asc&limit=100`));

export const contentsOf = (messages) => messages.map(({ content }) => content);

/** What a member has been told, of one type, with `actionData` parsed into `about`. */
export const noticesOf = async (member, type) =>
  (await notificationsOf(member, `type=${type}`)).map((each) => ({
    ...each,
    about: JSON.parse(each.actionData),
  }));
