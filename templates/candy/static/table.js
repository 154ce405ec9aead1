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

  document.addEventListener("ghostpost:table", play);
  play();
})();
