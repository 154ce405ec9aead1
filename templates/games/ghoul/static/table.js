// Pans and zooms the table, and walks it with the arrow keys. Without this file it still scrolls.
(() => {
  "use strict";

  const SMALLEST_CELL = 14;
  const LARGEST_CELL = 80;
  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

  let board = null;
  let zoomed = null; // The cell size that the player chose, in pixels.
  let anchor = null; // Where M50 lay in the box, since the grid grows around it from one turn to the next.
  let shown = ""; // What was last brought into view, so that it happens once.

  const all = (selector) => [...board.querySelectorAll(selector)];
  const origin = () => document.getElementById("ghoul-origin").getBoundingClientRect();

  function centre(element) {
    const { left, top, width, height } = element.getBoundingClientRect();
    return { x: left + width / 2, y: top + height / 2 };
  }

  function originInBox() {
    const box = board.getBoundingClientRect();
    return { x: origin().left - box.left, y: origin().top - box.top };
  }

  function remember() {
    if (board.isConnected) anchor = originInBox();
  }

  // Keeps whatever is under `point` there.
  function zoom(factor, point = centre(board)) {
    const before = origin();
    zoomed = Math.min(LARGEST_CELL, Math.max(SMALLEST_CELL, (zoomed ?? before.width) * factor));
    board.style.setProperty("--zoomed", `${zoomed}px`);
    const after = origin();
    const growth = after.width / before.width;
    board.scrollBy(
      after.left + (point.x - before.left) * growth - point.x,
      after.top + (point.y - before.top) * growth - point.y,
    );
    remember();
  }

  // Whole, and clear of the labels that cling to the box's top and left.
  function isInView(element) {
    const boxes = [element, board, ...["col", "row"].map((scope) => board.querySelector(`[scope=${scope}]`))];
    const [{ top, right, bottom, left }, box, letters, numbers] = boxes.map((each) => each.getBoundingClientRect());
    return top >= letters.bottom && left >= numbers.right && bottom <= box.bottom && right <= box.right;
  }

  function centreOn(elements) {
    const points = elements.map(centre);
    const middle = (axis) => {
      const values = points.map((point) => point[axis]);
      return (Math.min(...values) + Math.max(...values)) / 2 - centre(board)[axis];
    };
    board.scrollBy(middle("x"), middle("y"));
  }

  // The cells to choose from, else the tiles being laid, else the others' latest tiles.
  function showNews() {
    const focused = all(".target:focus-visible");
    const targets = focused.length ? focused : all(".target");
    const placed = all(".placed");
    const latest = all(".last:not(.mine)");
    const news = latest.map((tile) => tile.textContent).join();
    if (targets.length) {
      if (!targets.some(isInView)) centreOn([targets[0]]);
    } else if (placed.length) {
      if (!placed.every(isInView)) centreOn(placed);
    } else if (news !== shown && !latest.every(isInView)) {
      centreOn(latest);
      if (!latest.some(isInView)) centreOn([latest[0]]);
    }
    shown = news;
  }

  function listenForPinch() {
    let spread = 0;
    const measure = ([a, b]) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    board.addEventListener("touchstart", ({ touches }) => {
      spread = touches.length === 2 ? measure(touches) : 0;
    }, { passive: true });
    board.addEventListener("touchmove", (event) => {
      if (event.touches.length !== 2 || !spread) return;
      if (event.cancelable) event.preventDefault();
      const [a, b] = event.touches;
      const now = measure(event.touches);
      zoom(now / spread, { x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2 });
      spread = now;
    }, { passive: false });
    // A pinch on a trackpad arrives as the wheel with Ctrl held.
    board.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      zoom(Math.exp(-event.deltaY / 300), { x: event.clientX, y: event.clientY });
    }, { passive: false });
  }

  function listenForDrag() {
    let from = null;
    board.addEventListener("pointerdown", (event) => {
      const grabs = event.pointerType === "mouse" && event.target.closest("td") && !event.target.closest("a[href]");
      from = grabs ? { x: event.clientX + board.scrollLeft, y: event.clientY + board.scrollTop } : null;
    });
    board.addEventListener("pointermove", (event) => {
      if (!from || event.buttons !== 1) return;
      board.setPointerCapture(event.pointerId);
      board.scrollTo(from.x - event.clientX, from.y - event.clientY);
    });
    board.addEventListener("pointerup", () => { from = null; });
  }

  // Moves focus to the nearest link in that direction, among the table's cells or within the hand.
  function walk(event) {
    const link = event.target.closest?.(".ghoul-board a, .ghoul-hand a");
    if (!link || !ARROWS[event.key] || event.altKey || event.metaKey) return;
    const [dx, dy] = ARROWS[event.key];
    const here = centre(link);
    const [nearest] = [...link.closest(".ghoul-board, .ghoul-hand").querySelectorAll("a[href]")]
      .map((other) => {
        const [x, y] = [centre(other).x - here.x, centre(other).y - here.y];
        return { other, ahead: x * dx + y * dy, aside: Math.abs(x * dy + y * dx) };
      })
      .filter(({ ahead }) => ahead > SMALLEST_CELL / 2)
      .sort((a, b) => a.ahead + 2 * a.aside - (b.ahead + 2 * b.aside));
    event.preventDefault();
    nearest?.other.focus();
  }

  // A replay brings a new board with every step. A match's page patches the one that it has.
  function adopt() {
    const drawn = document.getElementById("ghoul-board");
    if (!drawn) return;
    if (drawn !== board) {
      board = drawn;
      if (zoomed) board.style.setProperty("--zoomed", `${zoomed}px`);
      board.addEventListener("scroll", remember, { passive: true });
      listenForPinch();
      listenForDrag();
    }
    if (anchor) board.scrollBy(originInBox().x - anchor.x, originInBox().y - anchor.y);
    else centreOn(all("#ghoul-origin, .tile"));
    showNews();
    remember();
  }

  // Focus goes from a picked tile to where it fits, and from there back to the hand.
  function follow({ detail: { link } }) {
    const next = link.matches(".chosen") ? ".target" : link.matches(".placed") && ".ghoul-dock .tap";
    if (next) document.querySelector(next)?.focus({ preventScroll: true });
    showNews();
  }

  document.addEventListener("click", ({ target }) => {
    if (target.dataset.zoom) zoom(Number(target.dataset.zoom));
  });
  document.addEventListener("keydown", walk);
  document.addEventListener("ghostpost:table", adopt);
  document.addEventListener("ghostpost:tapped", follow);
  adopt();
})();
