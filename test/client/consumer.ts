// Never run: it is compiled by types.test.ts, and by checks/package.ts against the installed package.
// Each marked line must be refused.
import { HubConnectionBuilder } from '@microsoft/signalr';
import { createKith, dataOf, type Schemas } from 'kith/client';

const kith = createKith({ url: 'http://localhost:3000' });
const params = { path: { userId: 'id' } };

export const post: Schemas['Post'] = await dataOf(
  kith.POST('/api/Post/users/{userId}', { params, body: { mediaFiles: [new Blob()] } }),
);
// @ts-expect-error There is no such route.
kith.GET('/api/Nothing');
// @ts-expect-error There is no such visibility.
kith.POST('/api/Post/users/{userId}', { params, body: { visibility: 'Secret' } });
// @ts-expect-error A profile has no such field.
(await dataOf(kith.GET('/api/Authentication/me'))).password;

const chat = kith.hub('/hubs/chat', new HubConnectionBuilder().withAutomaticReconnect());
await chat.start();
chat.on('ReceiveMessage', (message) => message.sequence.toFixed());
await chat.invoke('Typing', 'id');
export const sent: string = (await chat.invoke('SendMessage', { recipientId: 'id', content: 'Hi' })).id;
await chat.invoke('SendMessage', { recipientId: 'id' });
// @ts-expect-error This event is another hub's.
chat.on('ReceiveNotification', () => undefined);
// @ts-expect-error A message has no such field.
chat.on('ReceiveMessage', (message) => message.caption);
// @ts-expect-error The arguments are the wrong way round.
chat.invoke('Typing', true, 'id');

// A list holds deletions only when it is asked for changes.
const inbox = await dataOf(kith.GET('/api/notification/paged'));
export const title: string = inbox.items[0].title;
export const titles = (await dataOf(kith.GET('/api/notifications', { params: { query: { limit: 5 } } }))).map(
  (each) => each.title,
);
const { changedSince, nextCursor } = inbox;
const changed = await dataOf(kith.GET('/api/notification/paged', { params: { query: { changedSince } } }));
// @ts-expect-error It may be a deletion.
changed.items[0].title;

// Null counts as absent.
await kith.GET('/api/notification/paged', { params: { query: { cursor: nextCursor } } });
const feed = await kith.GET('/api/Post/feed/home', { params: { query: { userId: 'id' } } });
await kith.GET('/api/Post/feed/home', {
  params: { query: { userId: 'id', cursor: feed.data?.pagination.nextCursor } },
});
await kith.POST('/api/Comment', { body: { postId: post.id, content: 'Hi', parentCommentId: null } });
// @ts-expect-error This one is required.
await kith.POST('/api/Comment', { body: { postId: null, content: 'Hi' } });

// Words are taken as the server takes them.
await kith.POST('/api/Story/users/{userId}', { params, body: { privacy: 'friends', type: 'Text' } });
await kith.POST('/api/Story/users/{userId}', { params, body: { privacy: 'private' } });
await kith.POST('/api/Post/users/{userId}', { params, body: { visibility: 'onlyMe' } });
await kith.GET('/api/notification/paged', { params: { query: { status: 'unread' } } });
await chat.invoke('React', 'id', 'love');

for await (const each of kith.items('/api/notification/paged')) each.title.trim();
for await (const each of kith.items('/api/story/feed/{userId}/recommended', { params })) each.storyId.trim();
for await (const { items } of kith.pages('/api/Post/users/{userId}/posts', { params }))
  items[0].caption.trim();
kith.changes('/api/notifications', (change) => ('isDeleted' in change ? change.id : change.title));
// @ts-expect-error It needs to know whose posts.
kith.items('/api/Post/users/{userId}/posts');
// @ts-expect-error So does this.
kith.GET('/api/Post/users/{userId}/posts');
// @ts-expect-error This is no list.
kith.items('/api/Authentication/me');
// @ts-expect-error This list tells of no changes.
kith.changes('/api/Post/feed/home', () => undefined);
