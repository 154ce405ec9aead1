// Plays the reveal as a moment: each beat once, the first time that this tab sees it.
(() => {
  const KEY = `candy-beats:${location.pathname}`;
  const BEAT_MS = 650;
  const RISE = [
    { opacity: 0, transform: "translateY(2.5rem) rotateY(180deg) scale(.4)" },
    { opacity: 1, transform: "translateY(-.4rem) scale(1.15)", offset: 0.7 },
  ];
  const LAND = [{ opacity: 0, transform: "translateY(-1rem) scale(1.4)", offset: 0 }];

  const isCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
  let seen = [];
  try {
    seen = JSON.parse(sessionStorage.getItem(KEY)) ?? [];
  } catch {
    // With storage off, a reload plays the moment again.
  }

  function play() {
    const parts = [...document.querySelectorAll(".candy [data-beat]")];
    const beats = [...new Set(parts.map((part) => part.dataset.beat))].sort();
    const fresh = isCalm() ? [] : beats.filter((beat) => !seen.includes(beat));
    for (const part of parts.filter((part) => fresh.includes(part.dataset.beat))) {
      const delay = fresh.indexOf(part.dataset.beat) * BEAT_MS;
      part.animate(part.matches(".risen") ? RISE : LAND, { delay, duration: 600, easing: "ease-out", fill: "backwards" });
    }
    seen = beats;
    try {
      sessionStorage.setItem(KEY, JSON.stringify(seen));
    } catch {
      // As above.
    }
  }

  // Once the ghosts are picked it is the kids' turn, and on a phone the dock covers them.
  function showStreet({ detail: { link } }) {
    if (!link.matches(".spirit") || document.querySelector(".candy .hand:not(.settled)")) return;
    const box = (selector) => document.querySelector(selector).getBoundingClientRect();
    if (box(".candy .kid").bottom <= box(".candy .dock").top) return;
    document.querySelector(".candy .playing").scrollIntoView({ behavior: isCalm() ? "auto" : "smooth" });
  }

  document.addEventListener("ghostpost:table", play);
  document.addEventListener("ghostpost:tapped", showStreet);
  play();
})();
