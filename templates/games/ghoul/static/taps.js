// Draws a draft just as page.html and drafts.py do. It knows no rules: `legal` lists every play.

const byId = (id) => document.getElementById(`ghoul-${id}`);
const write = (laid, ...more) => (laid.length || more.length ? ["play", ...laid.flat(), ...more].join(" ") : "");
const fill = (sentence, tile, cell) => sentence.replace("{tile}", tile).replace("{cell}", cell);

// `laid` holds pairs of tile and cell. `discarding` is null unless a discard is being chosen.
function read(draft) {
  const [verb, ...words] = draft.split(" ");
  if (verb === "discard") return { laid: [], discarding: words };
  const laid = [];
  while (words.length > 1) laid.push(words.splice(0, 2));
  return { laid, picked: words[0], discarding: null };
}

function draw(draft, { tap, confirm }) {
  const { hand, names, plays, outcomes, discards, says } = JSON.parse(byId("dock").dataset.legal);
  const { laid, picked, discarding } = read(draft);
  const cells = new Map([...byId("board").querySelectorAll("[data-cell]")].map((link) => [link.dataset.cell, link]));
  const outcomeOf = (pairs) => outcomes[plays[hand.map((tile) => new Map(pairs).get(tile))]];
  const isLaid = (tile) => laid.some(([each]) => each === tile);
  const fits = (tile, cell) => !isLaid(tile) && Boolean(outcomeOf([...laid, [tile, cell]]));

  function afterTile(tile) {
    if (discarding) {
      const chosen = hand.filter((each) => discarding.includes(each) !== (each === tile));
      return chosen.length <= discards.length ? ["discard", ...chosen.sort()].join(" ") : null;
    }
    if (tile === picked) return write(laid);
    return [...cells.keys()].some((cell) => fits(tile, cell)) ? write(laid, tile) : null;
  }

  hand.forEach((tile, index) => {
    const [link, next] = [byId(`hand-${index + 1}`), afterTile(tile)];
    const isChosen = tile === picked || discarding?.includes(tile);
    link.className = isLaid(tile) ? "gone" : next === null ? "idle" : isChosen ? "chosen" : "";
    link.ariaCurrent = isChosen || null;
    link.ariaDisabled = next === null || null;
    tap(link, next);
  });

  const inReadingOrder = [];
  for (const [cell, link] of cells) {
    const turn = laid.findIndex(([, each]) => each === cell);
    const tile = laid[turn]?.[0] ?? (picked && fits(picked, cell) ? picked : null);
    const [index, kind] = [hand.indexOf(tile), turn < 0 ? "target" : "placed"];
    if (turn >= 0) inReadingOrder.push(laid[turn]);
    link.className = tile ? kind : "";
    link.ariaLabel = tile && fill(says[kind], names[index], cell);
    link.replaceChildren(...(tile ? [byId(`hand-${index + 1}`).firstElementChild.cloneNode(true)] : []));
    tap(link, tile && (turn < 0 ? write([...laid, [tile, cell]]) : write(laid.slice(0, turn))));
  }

  const outcome = outcomeOf(laid);
  byId("status").innerHTML = discarding ? says.discard : picked ? says.picked : (outcome?.status ?? says.start);
  tap(byId("keep"), discarding && "");
  tap(byId("undo"), laid.length ? write(laid.slice(0, -1)) : null);
  tap(byId("discard"), discards.length && !discarding && !laid.length ? "discard" : null);
  if (discarding?.length) {
    const move = ["discard", ...hand.filter((tile) => discarding.includes(tile))].join(" ");
    confirm(byId("actions"), move, discards[discarding.length - 1]);
  } else {
    confirm(byId("actions"), outcome?.button ? write(inReadingOrder) : null, outcome?.button);
  }
  byId("dock").classList.toggle("discarding", Boolean(discarding));
}

document.addEventListener("ghostpost:draft", (event) => {
  event.preventDefault();
  draw(event.detail.draft, event.detail.controls);
});
