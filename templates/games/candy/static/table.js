// Plays the reveal as a moment. The table is redrawn on every tap, so each beat is played only
// the first time that this tab sees it.
(() => {
  const KEY = `candy-beats:${location.pathname}`;
  let seen = [];
  try {
    seen = JSON.parse(sessionStorage.getItem(KEY)) ?? [];
  } catch {
    // With storage off, a reload plays the moment again.
  }

  function play() {
    const parts = [...document.querySelectorAll(".candy [data-beat]")];
    const beats = [...new Set(parts.map((part) => part.dataset.beat))].sort();
    const fresh = beats.filter((beat) => !seen.includes(beat));
    for (const part of parts.filter((part) => fresh.includes(part.dataset.beat))) {
      part.style.setProperty("--beat", fresh.indexOf(part.dataset.beat));
      part.classList.add("fresh");
    }
    seen = beats;
    try {
      sessionStorage.setItem(KEY, JSON.stringify(seen));
    } catch {
      // As above.
    }
  }

  // Once the ghosts are picked it is the kids' turn, and on a phone the dock covers them.
  const hasPicked = () => document.querySelector(".candy .hand") && !document.querySelector(".candy .hand:not(.settled)");
  let hadPicked = hasPicked();

  function showStreet() {
    const isNews = hasPicked() && !hadPicked;
    hadPicked = hasPicked();
    if (!isNews) return;
    const box = (selector) => document.querySelector(selector).getBoundingClientRect();
    if (box(".candy .kid").bottom <= box(".candy .dock").top) return;
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    document.querySelector(".candy .playing").scrollIntoView({ behavior: isCalm ? "auto" : "smooth" });
  }

  document.addEventListener("ghostpost:table", play);
  document.addEventListener("ghostpost:table", showStreet);
  play();
})();
