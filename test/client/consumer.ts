// Never run: checks/package.ts compiles it against the installed package. Each marked line must be refused.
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
