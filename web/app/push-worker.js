// The service worker. It shows what is pushed, and opens its `actionUrl` on a click.
self.addEventListener('push', (event) => {
  const { title, body, data } = event.data.json();
  const tag = data.notificationId ?? data.callId;
  event.waitUntil(self.registration.showNotification(title, { body, data, tag, icon: '/app/icon.svg' }));
});

self.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(self.clients.openWindow(event.notification.data.actionUrl ?? '/'));
});
