import { dataOf } from './client.ts';

export async function befriend(member, ...others) {
  for (const other of others) {
    const { friendshipId } = await dataOf(
      member.post('/api/Friendship/send-request', { toUserId: other.id }),
    );
    await dataOf(other.post('/api/Friendship/accept-request', { friendshipId }));
  }
}

export const block = (member, other) => dataOf(member.post('/api/Friendship/block', { toUserId: other.id }));
export const follow = (member, other) => dataOf(member.post(`/api/Follow/${other.id}`));

export const choose = (member, settings) => dataOf(member.put('/api/Privacy', settings));

/** By default only friends may call, tag and add to chats. */
export const welcomeStrangers = (...members) =>
  Promise.all(
    members.map((member) =>
      choose(member, { whoCanCall: 'Everyone', whoCanTag: 'Everyone', whoCanAddToChats: 'Everyone' }),
    ),
  );

export const write = (member, caption = 'Hello', fields = {}) =>
  dataOf(member.post(`/api/Post/users/${member.id}`, { caption, ...fields }));

export const like = (member, post, type = 'Like') =>
  dataOf(member.post(`/api/Post/${post.id}/reactions`, { type }));

export const comment = (member, post, content = 'Nice', fields = {}) =>
  dataOf(member.post('/api/Comment', { postId: post.id, content, ...fields }));

export const feed = (member, query = '') =>
  dataOf(member.get(`/api/Post/feed/home?userId=${member.id}&${query}`));

export const notificationsOf = async (member, query = '') =>
  (await dataOf(member.get(`/api/notification/paged?pageSize=100&${query}`))).items;

export const idsOf = (items) => items.map(({ id }) => id);
