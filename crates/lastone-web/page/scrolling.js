// Parts that scroll say so, and keep their current piece in view.

/** @type {WeakMap<Element, string>} where the current piece of each part was when it was last brought into view */
const followed = new WeakMap();

/**
 * @param {HTMLElement} part
 * @returns {void}
 */
function markHiddenSides(part) {
  const hidden = { left: part.scrollLeft, right: part.scrollWidth - part.clientWidth - part.scrollLeft };
  part.dataset.more = Object.entries(hidden)
    .flatMap(([side, pixels]) => (pixels > 8 ? [side] : []))
    .join(" ");
}

/**
 * Only the part scrolls, never the page, and only when the piece has moved: the user may have scrolled since.
 * @param {HTMLElement} part
 * @returns {void}
 */
function follow(part) {
  const piece = part.querySelector('.current, [aria-pressed="true"]')?.getBoundingClientRect();
  const frame = part.getBoundingClientRect();
  if (!piece) return void followed.delete(part);
  const [x, y] = [piece.left - frame.left, piece.top - frame.top];
  const place = [x + part.scrollLeft, y + part.scrollTop, frame.width].map(Math.round).join();
  if (followed.get(part) === place) return;
  followed.set(part, place);
  const margin = part.querySelector("svg") ? piece.width : 0;
  if (x < margin || x + piece.width > part.clientWidth - margin)
    part.scrollLeft += x - (part.clientWidth - piece.width) / 2;
  if (y < 0 || y + piece.height > part.clientHeight) part.scrollTop += y - (part.clientHeight - piece.height) / 2;
}

/**
 * To be called after every drawing.
 * @returns {void}
 */
export function tendScrolling() {
  for (const part of document.querySelectorAll(".scrolls")) {
    if (!(part instanceof HTMLElement)) continue;
    follow(part);
    markHiddenSides(part);
  }
}

addEventListener("resize", tendScrolling);
addEventListener(
  "scroll",
  ({ target }) => target instanceof HTMLElement && target.matches(".scrolls") && markHiddenSides(target),
  true,
);
