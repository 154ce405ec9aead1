// Shows a push, and opens its seat when it is tapped.
// It has no cache and answers no request, so it can never serve a stale table.

addEventListener("install", () => skipWaiting());

addEventListener("push", (event) => {
  const { title, body, url, tag, lang } = event.data.json();
  const icon = "/static/channels/icon-192.png";
  event.waitUntil(registration.showNotification(title, { body, tag, lang, icon, renotify: true, data: url }));
});

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openSeat(event.notification.data));
});

// A page that is open already brings itself up to date when it is shown.
async function openSeat(path) {
  const pages = await clients.matchAll({ type: "window", includeUncontrolled: true });
  const open = pages.find((page) => new URL(page.url).pathname === path);
  return open ? open.focus() : clients.openWindow(path);
}
