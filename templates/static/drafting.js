// A tap is a link to the next draft of a move. In place of following it, this has the game's script
// draw that draft at once, links and button included. So no tap waits for the network, and what
// the button plays is drawn in the same instant as what the table shows.

const byId = (id) => document.getElementById(id);

let tapped = null; // The query of the latest tap's link, while its prompt is open.

// What `controls` is to a game's template.
const controls = {
  // Makes an <a> lead to this draft or, with null, nowhere.
  tap(link, draft) {
    link.classList.toggle("tap", draft !== null);
    if (draft === null) return link.removeAttribute("href");
    const query = new URLSearchParams({ prompt: tapped.get("prompt"), draft });
    link.setAttribute("href", `${location.pathname}?${query}#table`);
  },

  // Ends `parent` with the button for this move or, with null, with none.
  confirm(parent, move, label) {
    const drawn = parent.querySelector("form.confirm");
    if (move === null) return drawn?.remove();
    const form = drawn ?? parent.appendChild(byId("confirm").content.firstElementChild.cloneNode(true));
    form.elements.prompt.value = tapped.get("prompt");
    form.elements.move.value = move;
    form.querySelector("button").textContent = label;
  },
};

// Whether the game has a script that drew it.
function draw() {
  const detail = { draft: tapped.get("draft"), controls };
  if (document.dispatchEvent(new CustomEvent("ghostpost:draft", { detail, cancelable: true }))) return false;
  history.replaceState(null, "", `${location.pathname}?${tapped}`);
  return true;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("#table a.tap");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  // A move is on its way, and the table must go on showing that move.
  if (byId("table").ariaBusy) return event.preventDefault();
  const { top } = link.getBoundingClientRect();
  tapped = new URL(link.href).searchParams;
  if (!draw()) return;
  event.preventDefault();
  if (link.href) scrollBy(0, link.getBoundingClientRect().top - top);
  else byId("table").querySelector("[data-focus]")?.focus({ preventScroll: true });
  document.dispatchEvent(new CustomEvent("ghostpost:tapped", { detail: { link } }));
});

// The server draws the draft that it was asked about, which later taps may have outrun.
document.addEventListener("ghostpost:page", () => {
  if (tapped && tapped.get("prompt") === byId("live").dataset.prompt) draw();
  else tapped = null;
});

document.addEventListener("ghostpost:moved", () => { tapped = null; });
