import { notificationsOf, welcomeStrangers } from './actions.ts';
import { dataOf } from './client.ts';

export const MESSAGES = '/api/Chat/messages';
export const conversationUrl = (id) => `/api/Chat/conversations/${id}`;

export const tell = (member, other, content = 'Hello', fields = {}) =>
  dataOf(member.post(MESSAGES, { recipientId: other.id, content, ...fields }));

export const say = (member, group, content = 'Hello', fields = {}) =>
  dataOf(member.post(MESSAGES, { conversationId: group.id, content, ...fields }));

/** The others need not be the owner's friends: they first open themselves to strangers. */
export async function startGroup(owner, others, name = 'Picnic') {
  await welcomeStrangers(...others.filter(({ token }) => token));
  return dataOf(owner.post('/api/Chat/groups', { name, memberIds: others.map(({ id }) => id) }));
}

/** A message that is no request, since its recipient has accepted the conversation. Gives the message. */
export async function startConversation(member, other, content = 'Hello') {
  const message = await tell(member, other, content);
  await dataOf(other.post(`${conversationUrl(message.conversationId)}/accept`));
  return message;
}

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
