// Brings what is new to the reader's eye, and keeps the countdowns going.

const NEWS = "#stage > .notice, [data-news]";

const all = (selector) => [...document.querySelectorAll(selector)];

// An element with `data-news` is scrolled into view whenever that value changes.

const keyOf = (element) => `${element.id} ${element.dataset.news}`;
let seen = [];

function showNews({ isAnswer }) {
  const isTyping = document.activeElement.matches("input, textarea") && document.activeElement.value;
  const isTapping = new URLSearchParams(location.search).get("draft");
  if (!isAnswer && (isTyping || isTapping)) return;
  const news = all(NEWS);
  news.find((each) => !seen.includes(keyOf(each)))?.scrollIntoView({ block: "nearest" });
  seen = news.map(keyOf);
}

// A headline stays in sight until it is tapped.

const dismissed = new Set();

function hideDismissed() {
  for (const headline of all(".headline")) headline.hidden = dismissed.has(headline.dataset.key);
}

document.addEventListener("click", ({ target }) => {
  if (!target.closest(".headline")) return;
  dismissed.add(target.closest(".headline").dataset.key);
  hideDismissed();
});

// The server says how many seconds are left, since the reader's clock may be wrong.

const UNITS = { day: 86400, hour: 3600, minute: 60, second: 1 };
let drawnAt = Date.now();

// The two largest units, as in `Wording.time_left`.
function spelt(seconds) {
  const { lang } = document.documentElement;
  let rest = Math.floor(seconds + Math.min(seconds / 100, 59));
  const counts = Object.entries(UNITS).map(([unit, length]) => {
    const count = Math.floor(rest / length);
    rest %= length;
    return { unit, count };
  });
  const text = counts
    .slice(counts.findIndex(({ count }) => count))
    .slice(0, 2)
    .filter(({ count }) => count)
    .map(({ unit, count }) => count.toLocaleString(lang, { style: "unit", unit, unitDisplay: "long" }))
    .join(" ");
  return lang === "ja" ? text.replaceAll(" ", "") : text;
}

function tick() {
  for (const clock of all("time[data-seconds]")) {
    const { seconds, running, up } = clock.dataset;
    const left = seconds - (Date.now() - drawnAt) / 1000;
    const text = left < 1 ? up : running.replace("{}", spelt(left));
    if (clock.textContent !== text) clock.textContent = text;
  }
}

document.addEventListener("ghostpost:page", () => {
  drawnAt = Date.now();
  hideDismissed();
});
document.addEventListener("ghostpost:table", ({ detail }) => showNews(detail));
if (location.hash) seen = all(NEWS).map(keyOf);
showNews({ isAnswer: true });
setInterval(tick, 1000);
