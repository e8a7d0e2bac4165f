import { DAY } from '../../src/platform/clock.ts';
import { dataOf } from './client.ts';

export const groupPath = (group, rest = '') => `/api/Groups/${group.id}${rest}`;
export const eventPath = (event, rest = '') => `/api/Events/${event.id}${rest}`;

export const join = (member, group) => dataOf(member.post(groupPath(group, '/join')));

export async function admit(owner, group, member) {
  await dataOf(owner.post(groupPath(group, '/invitations'), { userId: member.id }));
  return join(member, group);
}

export async function groupOf(owner, members = [], fields = {}) {
  const group = await dataOf(
    owner.post('/api/Groups', { name: 'Chess club', privacy: 'Private', ...fields }),
  );
  for (const member of members) await admit(owner, group, member);
  return group;
}

export const setRole = (member, group, other, role) =>
  member.put(groupPath(group, `/members/${other.id}`), { role });

export const plan = (host, fields = {}) =>
  dataOf(
    host.post('/api/Events', {
      title: 'Picnic',
      startsAt: new Date(Date.now() + 900 * DAY).toISOString(),
      visibility: 'Public',
      ...fields,
    }),
  );

export const respond = (member, event, response = 'Going') =>
  dataOf(member.put(eventPath(event, '/response'), { response }));
