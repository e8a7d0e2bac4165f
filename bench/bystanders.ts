import { setTimeout as rest } from 'node:timers/promises';
import { HubConnectionBuilder, LogLevel } from '@microsoft/signalr';

// Two members chatting. They have a process of their own, so that making the load does not delay their timing.

const IDLE_MS = 20;
const { url, sender, recipient } = JSON.parse(process.argv[2]);

const hub = new HubConnectionBuilder()
  .withUrl(`${url}/hubs/chat`, { accessTokenFactory: () => recipient.token })
  .configureLogging(LogLevel.None)
  .build();
let heard;
hub.on('ReceiveMessage', () => void heard());
await hub.start();

process.on('disconnect', () => process.exit());
for (;;) {
  const started = performance.now();
  const arrival = new Promise((resolve) => {
    heard = () => resolve(performance.now() - started);
  });
  const response = await fetch(`${url}/api/Chat/messages`, {
    method: 'POST',
    headers: { authorization: `Bearer ${sender.token}`, 'content-type': 'application/json' },
    body: JSON.stringify({ recipientId: recipient.id, content: 'Peaches?' }),
  });
  if (!response.ok) throw new Error(`A bystander's message answered ${response.status}`);
  await response.text();
  process.send({ write: performance.now() - started, live: await arrival });
  await rest(IDLE_MS);
}
