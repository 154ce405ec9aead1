// Keeps a page current without reloading it: taps, forms, and other players' moves.
// Each of these fetches the page that a browser with no script would load, and patches it in.

const FLEETING_MS = 3000;
const TIMEOUT_MS = 15000;
const CLOCKS_AGE_MS = 5 * 60 * 1000;
const HIDDEN_PAUSE_MS = 30 * 60 * 1000;

const byId = (id, page = document) => page.getElementById(id);

let drawnTable = byId("table")?.innerHTML; // As the server sent it, or nearly.
let newest = 0; // Counts requests, so that a slow answer never overwrites a later one.
let inFlight = 0;
let isPosting = false;
let unanswered = null; // The last form that was sent, until an answer to it comes.
let changedAt = Date.now();
let fetchedAt = Date.now();
let pollTimer;
let fadeTimer;

// Patching. Elements stay where they can, and so do focus, typed text and open drawers.

function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.id === "table") return redraw(old, fresh);
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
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

// The table is the game's, whose script expects it to be drawn afresh.
function redraw(table, fresh) {
  if (fresh.innerHTML === drawnTable) return;
  drawnTable = fresh.innerHTML;
  const focused = table.contains(document.activeElement) ? document.activeElement.id : null;
  const scrolled = [...table.querySelectorAll("[data-keep-scroll][id]")]
    .map(({ id, scrollLeft, scrollTop }) => [id, scrollLeft, scrollTop]);
  table.replaceChildren(...fresh.childNodes);
  for (const [id, left, top] of scrolled) byId(id)?.scrollTo(left, top);
  if (focused === null) return;
  const heir = byId(focused) ?? table.querySelector("[data-focus]") ?? table.querySelector(".confirm button");
  (heir ?? table).focus({ preventScroll: true });
}

function show(page, url, { keepAnswer }) {
  const answer = byId("answer", page);
  const isSettled = !document.querySelector("[data-pending]");
  if (keepAnswer && isSettled && answer && !answer.firstElementChild) {
    answer.replaceWith(byId("answer").cloneNode(true));
  }
  const before = drawnTable;
  const hadResult = byId("result");
  document.title = page.title;
  document.documentElement.lang = page.documentElement.lang;
  document.querySelector("[rel=icon]").href = page.querySelector("[rel=icon]").getAttribute("href");
  patch(document.body, page.body);
  drawnTable ??= byId("table")?.innerHTML; // A lobby has none.
  byId("step")?.form.reset();
  if (drawnTable !== before) document.dispatchEvent(new Event("ghostpost:table"));
  if (!hadResult && !keepAnswer) byId("result")?.scrollIntoView({ block: "center" });
  fetchedAt = Date.now();
  settle(new URL(url));
}

// The address keeps a draft, but no answer that has been given and no draft that is stale.
function settle(url) {
  if (!document.querySelector("[data-pending]")) url.searchParams.delete("did");
  if (document.querySelector("[data-stale]")) url.search = "";
  history.replaceState(null, "", url.pathname + url.search);
  clearTimeout(fadeTimer);
  fadeTimer = setTimeout(() => document.querySelector(".fleeting")?.remove(), FLEETING_MS);
}

// Fetching. If it fails, the page stays as it is, half-made move and all.

async function load(url, { body, quietly = false, onAccepted } = {}) {
  const mine = ++newest;
  inFlight += 1;
  try {
    const method = body ? "POST" : "GET";
    const response = await fetch(url, { method, body, signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (response.status >= 500) throw new Error(response.statusText);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (body) unanswered = null;
    if (mine !== newest) return;
    if (new URL(response.url).pathname !== location.pathname) return location.assign(response.url);
    if (!byId("live", page)) return location.reload();
    if (response.redirected) onAccepted?.();
    show(page, response.url, { keepAnswer: quietly });
  } catch {
    if (!quietly && mine === newest) byId("offline").hidden = false;
  } finally {
    inFlight -= 1;
  }
}

function withoutKey(body) {
  return JSON.stringify([...body].filter(([name]) => name !== "revision" && name !== "once"));
}

document.addEventListener("click", (event) => {
  event.target.closest("#answer .notice:not([data-pending])")?.remove();
  const link = event.target.closest("a.tap");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (!isPosting) load(link.href);
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (isPosting) return;
  isPosting = true;
  form.ariaBusy = "true";
  const body = new URLSearchParams(new FormData(form, event.submitter));
  // The first try may have arrived, and the page been given a new key since. A retry keeps the old.
  if (!unanswered || withoutKey(unanswered) !== withoutKey(body)) unanswered = body;
  await load(form.action + location.search, { body: unanswered, onAccepted: () => form.reset() });
  form.ariaBusy = null;
  isPosting = false;
  changedAt = Date.now();
  schedule();
});

// The replay's slider and arrow keys.

document.addEventListener("change", ({ target }) => {
  if (target.id === "step") load(`?step=${target.value}`);
});

document.addEventListener("keydown", (event) => {
  const link = byId({ ArrowLeft: "step-back", ArrowRight: "step-on" }[event.key]);
  if (!link || event.altKey || event.metaKey || event.target.closest("input, #table")) return;
  link.click();
});

// Polling: quick after a change, slower the longer nothing happens. A hidden tab looks once a
// minute, so that its title can call the player, and pauses once it has or after half an hour.

function schedule() {
  clearTimeout(pollTimer);
  const { live, myTurn } = byId("live").dataset;
  const quietFor = Date.now() - changedAt;
  if (!live || (document.hidden && (myTurn !== undefined || quietFor > HIDDEN_PAUSE_MS))) return;
  const wait = document.hidden ? 60000 : Math.min(Math.max(quietFor / 8, 300), 15000);
  pollTimer = setTimeout(poll, wait);
}

async function poll() {
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(`${byId("live").dataset.live}/pulse`, { signal });
    const hasChanged = response.ok && (await response.text()) !== byId("live").dataset.pulse;
    if (hasChanged) changedAt = Date.now();
    const isDue = hasChanged || response.status === 404 || Date.now() - fetchedAt > CLOCKS_AGE_MS;
    if (isDue && !inFlight) await load(location.href, { quietly: true });
  } catch {
    // Offline. The next poll will tell.
  }
  schedule();
}

function wake() {
  if (!document.hidden) changedAt = Date.now();
  schedule();
}

document.addEventListener("visibilitychange", wake);
window.addEventListener("online", wake);
settle(new URL(location.href));
schedule();
