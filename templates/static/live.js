// Keeps a page current without reloading it. When a form is sent or another player moves, this
// fetches the page that a browser with no script would load, and patches it in.

const FLEETING_MS = 4000;
const REACTION_MS = 700;
const TIMEOUT_MS = 15000;
const LONGEST_RETRY_MS = 10000;
const LONGEST_SILENCE_MS = 70000; // The site sends a waiting page something every minute.
const MOST_WAITING_WINDOWS = 3;
const CLOCKS_AGE_MS = 8 * 60 * 1000;
const HIDDEN_PAUSE_MS = 30 * 60 * 1000;
// The reader or a script sets these, and the server knows nothing of them.
const OWN_ATTRIBUTES = ["open", "style", "aria-busy"];
// Every answer brings a new key, and the site counts the same form under the same key only once.
const FORM_KEYS = ["revision", "once"];

const byId = (id, page = document) => page.getElementById(id);
const tell = (name, detail) => document.dispatchEvent(new CustomEvent(`ghostpost:${name}`, { detail }));

const unsent = []; // Forms that wait for their answer, oldest first.
let requestCount = 0; // So that a slow answer never overwrites a later one.
let changedAt = Date.now();
let fetchedAt = Date.now();
let polling; // Calls off the poll that is under way.
let pollTimer;
let fadeTimer;

// Patching. Elements stay where they can, and so do focus, typed text and a finger on its way down.

function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (!OWN_ATTRIBUTES.includes(name) && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  let cursor = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    const twin = twinOf(child, cursor);
    if (!twin) {
      old.insertBefore(child, cursor);
      continue;
    }
    while (cursor !== twin) cursor = drop(cursor);
    cursor = twin.nextSibling;
    patch(twin, child);
  }
  while (cursor) cursor = drop(cursor);
}

function twinOf(child, cursor) {
  const matches = (node) => node.nodeName === child.nodeName && node.id === child.id;
  while (child.id && cursor && !matches(cursor)) cursor = cursor.nextSibling;
  return cursor && matches(cursor) ? cursor : null;
}

function drop(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

function show({ page, url }, { isAnswer }) {
  if (url.pathname !== location.pathname) return location.assign(url);
  if (!byId("live", page)) return location.reload();
  const restoreTable = noteTable();
  const buttons = buttonsInSight();
  document.title = page.title;
  document.documentElement.lang = page.documentElement.lang;
  document.querySelector("[rel=icon]").href = page.querySelector("[rel=icon]").getAttribute("href");
  patch(document.body, page.body);
  fetchedAt = Date.now();
  settle(url);
  tell("page");
  restoreTable?.();
  tell("table", { isAnswer });
  guardNewButtons(buttons);
}

// Whatever comes or goes above the table, it stays under the player's thumb and keeps the focus.
function noteTable() {
  const table = byId("table");
  if (!table) return null;
  const { top, bottom } = table.getBoundingClientRect();
  const hadFocus = table.contains(document.activeElement);
  return () => {
    if (top < innerHeight && bottom > innerHeight / 2) scrollBy(0, table.getBoundingClientRect().top - top);
    if (hadFocus && !table.contains(document.activeElement)) table.focus({ preventScroll: true });
  };
}

// A thumb that is on its way down was aimed at what was there before. So a button that is new in
// its place, or does something new, fades in and takes no tap until the player can have seen it.
function guardNewButtons(before) {
  for (const { button, purpose, box } of buttonsInSight()) {
    const isNear = (old) => Math.hypot(old.x - box.x, old.y - box.y) < box.height / 2;
    if (before.some((old) => old.purpose === purpose && isNear(old.box))) continue;
    button.animate({ opacity: [0.3, 1], pointerEvents: ["none", "none"] }, REACTION_MS);
  }
}

function buttonsInSight() {
  const purposeOf = (button) => {
    const fields = [...button.form.querySelectorAll("[type=hidden]")].filter(({ name }) => !FORM_KEYS.includes(name));
    return [button.textContent, ...fields.map(({ value }) => value)].join();
  };
  return [...document.querySelectorAll("form button")]
    .map((button) => ({ button, purpose: purposeOf(button), box: button.getBoundingClientRect() }))
    .filter(({ box }) => box.bottom > 0 && box.top < innerHeight);
}

// The address keeps a draft, but no answer that has been given and no draft that is stale.
function settle(url) {
  const drops = (...names) => names.forEach((name) => url.searchParams.delete(name));
  if (!document.querySelector("[data-pending]")) drops("did", "as_of");
  if (document.querySelector("[data-stale]")) drops("prompt", "draft");
  history.replaceState(null, "", url.pathname + url.search);
  if (document.querySelector(".fleeting")) fadeTimer ??= setTimeout(fade, FLEETING_MS);
}

function fade() {
  document.querySelector(".fleeting")?.remove();
  clearTimeout(fadeTimer);
  fadeTimer = null;
}

document.addEventListener("click", ({ target }) => {
  target.closest("#answer .notice:not([data-pending])")?.remove();
  if (target.closest("#failed")) byId("failed").hidden = true;
});

// It throws if the site is out of reach, and so worth another try.
async function fetchPage(url, body) {
  const method = body ? "POST" : "GET";
  const response = await fetch(url, { method, body, signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (response.status > 500) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const isBroken = !byId("live", page) && !response.ok && response.status !== 404;
  return { page, url: new URL(response.url), isAccepted: response.redirected, isBroken };
}

// Forms go one at a time, in the order in which they were sent.

const isMove = (body) => body.has("move") && body.get("verb") !== "try";
const fieldsOf = (form) => [...form.querySelectorAll("input:not([type=hidden]), select, textarea")];

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  const body = new URLSearchParams(new FormData(form, event.submitter));
  for (const name of FORM_KEYS) body.delete(name);
  const message = form.querySelector("[data-message]");
  const [asked, earlier] = [String(body), unsent.findLast((each) => each.form === form)];
  const isDoubleTap = !message && asked === earlier?.asked;
  if (isDoubleTap) return;
  // A setting counts if it differs from its `was.` field, which an earlier Save is about to outdate.
  for (const [name, value] of earlier?.body ?? []) {
    if (body.has(`was.${name}`)) body.set(`was.${name}`, value);
  }
  const typed = new Map(fieldsOf(form).map((field) => [field, field.value]));
  if (message) message.value = ""; // The next one can be typed at once.
  fade(); // Or the last form's success could pass for this one's.
  unsent.push({ form, asked, body, typed, message });
  markBusy(form);
  if (unsent.length === 1) sendAll();
});

function markBusy(form) {
  form.ariaBusy = unsent.some((each) => each.form === form) || null;
  if (byId("table")) byId("table").ariaBusy = unsent.some(({ body }) => isMove(body)) || null;
}

async function sendAll() {
  while (unsent.length) {
    const { form, body, typed, message } = unsent[0];
    requestCount += 1;
    const answer = await deliver(form.action + location.search, body);
    unsent.shift();
    markBusy(form);
    if (answer.isAccepted && isMove(body)) tell("moved");
    if (answer.isAccepted) resetUnlessEdited(form, typed);
    else if (message) message.value = `${typed.get(message)} ${message.value}`.trim();
    fade();
    if (answer.isBroken) byId("failed").hidden = false;
    else show(answer, { isAnswer: true });
  }
  wake();
}

// A try that seemed to fail may have arrived, so every try has the same key.
async function deliver(url, body) {
  const key = document.querySelector(FORM_KEYS.map((name) => `[name=${name}]`).join());
  const keyed = new URLSearchParams([...body, [key.name, key.value]]);
  for (let wait = 500; ; wait = Math.min(2 * wait, LONGEST_RETRY_MS)) {
    const answer = await fetchPage(url, keyed).catch(() => null);
    byId("offline").hidden = Boolean(answer);
    if (answer) return answer;
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
}

function resetUnlessEdited(form, typed) {
  const isEdited = (field) => field.matches("[data-message]") || field.value !== typed.get(field);
  const edits = fieldsOf(form).filter(isEdited).map((field) => [field, field.value]);
  form.reset();
  for (const [field, value] of edits) field.value = value;
}

addEventListener("beforeunload", (event) => {
  if (!byId("offline").hidden) event.preventDefault();
});

// A page in sight asks for its pulse, and the site holds the answer back until there is news. If the
// site will not, the page asks less often the longer nothing happens. A hidden tab looks once a
// minute, so that its title can call the player, and pauses once it has or after half an hour.

function schedule(askedAt = Date.now()) {
  clearTimeout(pollTimer);
  const quietFor = Date.now() - changedAt;
  if (document.hidden && ("myTurn" in byId("live").dataset || quietFor > HIDDEN_PAUSE_MS)) return;
  const gap = document.hidden ? 60000 : Math.min(Math.max(quietFor / 8, 300), 15000);
  pollTimer = setTimeout(poll, askedAt + gap - Date.now());
}

const areClocksOld = () => Date.now() - fetchedAt > CLOCKS_AGE_MS;

async function poll() {
  const mine = (polling = new AbortController());
  const askedAt = Date.now();
  try {
    const { ok, status, pulse } = await askInFreeSlot((mayWait) => fetchPulse(mine, mayWait));
    const hasChanged = ok && pulse !== byId("live").dataset.pulse;
    if (hasChanged) changedAt = Date.now();
    if ((hasChanged || status === 404 || areClocksOld()) && !unsent.length) await lookAgain();
  } catch {
    // Offline, or called off. The next poll will tell.
  }
  if (polling === mine) schedule(askedAt);
}

// A browser has six connections to a site. If waiting windows held them all, no move could be sent.
// So a window may wait only while it holds one of a few slots.
function askInFreeSlot(ask, slot = 0) {
  if (document.hidden || areClocksOld() || slot === MOST_WAITING_WINDOWS) return ask(false);
  if (!navigator.locks) return ask(true);
  const askIfFree = (lock) => (lock ? ask(true) : askInFreeSlot(ask, slot + 1));
  return navigator.locks.request(`pulse ${slot}`, { ifAvailable: true }, askIfFree);
}

async function fetchPulse(asking, mayWait) {
  const { live, pulse: seen } = byId("live").dataset;
  const headers = mayWait ? { "Pulse-Seen": seen } : {};
  const giveUpLater = () => setTimeout(() => asking.abort(), mayWait ? LONGEST_SILENCE_MS : TIMEOUT_MS);
  let timer = giveUpLater();
  try {
    // Requests for one address take turns at the browser's cache, unless they pass it by.
    const { ok, status, body } = await fetch(`${live}/pulse`, { headers, cache: "no-store", signal: asking.signal });
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    let text = "";
    for (let part; !(part = await reader.read()).done; text += part.value) {
      clearTimeout(timer);
      timer = giveUpLater();
    }
    return { ok, status, pulse: text.trim() };
  } finally {
    clearTimeout(timer);
  }
}

const shownAnswers = () => [...byId("answer").children].map(({ dataset }) => dataset.query ?? "");

// The answer on the screen is asked for again, so that the server can drop one that is outdated.
async function lookAgain() {
  const shown = shownAnswers();
  const query = new URLSearchParams(shown.join("&"));
  for (const [name, value] of new URLSearchParams(location.search)) {
    if (name !== "did") query.set(name, value);
  }
  const mine = ++requestCount;
  const answer = await fetchPage(`${location.pathname}?${query}`);
  const isOvertaken = mine !== requestCount;
  if (isOvertaken || answer.isBroken) return;
  // One that has faded or been tapped away meanwhile stays away.
  const gone = shown.filter((each) => !shownAnswers().includes(each));
  for (const notice of answer.page.querySelectorAll("#answer > *")) {
    if (gone.includes(notice.dataset.query)) notice.remove();
  }
  show(answer, { isAnswer: false });
}

function wake() {
  polling?.abort();
  polling = null;
  if (!document.hidden) changedAt = Date.now();
  schedule();
}

document.addEventListener("visibilitychange", wake);
addEventListener("online", wake);
settle(new URL(location.href));
schedule();
