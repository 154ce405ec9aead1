// Turns Web Push on for this browser, and shows the controls that fit how it stands.

const isSupported = ["PushManager", "Notification"].every((name) => name in window) && "serviceWorker" in navigator;

let device = ""; // The SHA-256 of this browser's endpoint, which is how the page names it.
let hasFailed = false;

function state() {
  if (!isSupported) return "unsupported";
  if (Notification.permission === "denied") return "blocked";
  const known = document.getElementById("notifications")?.dataset.devices.split(" ") ?? [];
  if (device && known.includes(device)) return "on";
  return hasFailed ? "failed" : "off";
}

function show() {
  document.documentElement.dataset.push = state();
}

async function note(subscription) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(subscription.endpoint));
  device = [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function subscribe() {
  await navigator.serviceWorker.register("/service-worker.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  const key = await (await fetch("/push-key")).text();
  const options = { userVisibleOnly: true, applicationServerKey: key };
  return pushManager.subscribe(options).catch(async (error) => {
    // One that was made for an earlier site at this address has another key, and is in the way.
    if (error.name !== "InvalidStateError") throw error;
    await (await pushManager.getSubscription())?.unsubscribe();
    return pushManager.subscribe(options);
  });
}

async function turnOn(form) {
  // First of all, since Safari asks only straight from a tap.
  if ((await Notification.requestPermission()) !== "granted") return explain();
  const subscription = await subscribe();
  await note(subscription);
  form.elements.text.value = JSON.stringify(subscription);
  form.requestSubmit();
}

function explain() {
  if (state() === "blocked") document.getElementById("notifications").open = true;
}

document.addEventListener("click", async ({ target }) => {
  const form = target.closest("[data-subscribes] button")?.form;
  if (!form || form.ariaBusy) return;
  hasFailed = false;
  form.ariaBusy = "true";
  try {
    await turnOn(form);
  } catch {
    hasFailed = true;
  }
  form.ariaBusy = null;
  show();
});

document.addEventListener("formdata", ({ target, formData }) => {
  if (target.matches("[data-names-device]")) formData.set("device", device);
});
document.addEventListener("ghostpost:page", show);

try {
  const subscription = await (await navigator.serviceWorker.getRegistration())?.pushManager.getSubscription();
  if (subscription) await note(subscription);
} catch {
  // There is none where push is not supported, or storage is blocked.
}
show();
