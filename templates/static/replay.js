// Steps through a replay. The page holds every step's words, so a tap shows at once. The table
// follows as soon as it has been fetched.

const RETRY_MS = 2000;
const TIMEOUT_MS = 15000;
const FETCHED_PARTS = ["players", "advice", "table", "chart"];

const byId = (id, page = document) => page.getElementById(id);
const slider = byId("step");
const last = Number(slider.max);
const within = (step) => Math.min(Math.max(step, 0), last);
const address = (step) => `${location.pathname}?step=${step}`;
const pages = new Map(); // By step, the promise of its page.

let current = Number(slider.defaultValue);

function showStep(step) {
  current = slider.value = step;
  byId("step-count").textContent = byId("step-count").dataset.says.replace("{}", step);
  for (const words of byId("step-words").children) words.hidden = Number(words.dataset.step) !== step;
  const targets = { "step-first": 0, "step-back": step - 1, "step-on": step + 1, "step-last": last };
  for (const [id, target] of Object.entries(targets)) {
    byId(id).href = address(within(target));
    byId(id).ariaDisabled = within(target) === step || null;
  }
  byId("table").ariaBusy = true;
}

async function fetchPage(step) {
  const response = await fetch(address(step), { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

// Nothing if it could not be had, and then the next call tries again.
function pageOf(step) {
  if (!pages.has(step)) pages.set(step, fetchPage(step).catch(() => void pages.delete(step)));
  return pages.get(step);
}

async function drawTable(step) {
  const html = await pageOf(step);
  if (step !== current) return;
  byId("offline").hidden = Boolean(html);
  if (!html) return setTimeout(() => drawTable(step), RETRY_MS);
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const id of FETCHED_PARTS) byId(id)?.replaceWith(byId(id, page));
  document.dispatchEvent(new Event("ghostpost:table"));
  history.replaceState(null, "", address(step));
  pageOf(within(step + 1));
}

document.addEventListener("click", (event) => {
  const link = event.target.closest(".steps a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  showStep(Number(new URL(link.href).searchParams.get("step")));
  drawTable(current);
});

document.addEventListener("keydown", (event) => {
  const link = byId({ ArrowLeft: "step-back", ArrowRight: "step-on" }[event.key]);
  if (link && !event.altKey && !event.metaKey && !event.target.closest("input, #table")) link.click();
});

slider.addEventListener("input", () => showStep(slider.valueAsNumber));
slider.addEventListener("change", () => drawTable(current));
pageOf(within(current + 1));
