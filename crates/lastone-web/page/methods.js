// Draws the steps of a lesson, which all come from the solver: a tree of calls or a table, and the code beside it.

/** @import { Answers, Walk, WalkStep } from "./api.js" */
/** @import { Child, View } from "./dom.js" */
import { button, h } from "./dom.js";
import { state, update } from "./state.js";
import { phrase, prose } from "./words.js";

/** @type {Record<string, string>} */
const TITLES = {
  recursion: "1. Recursion",
  memo: "… with a memo",
  table: "2. Table",
  window: "3. Window",
  repeat: "4. Pattern",
};
/** In pixels: the height of a call or a cell, the width of a letter in it, and the room around it. */
const [BOX, LETTER, GAP] = [30, 8.5, 14];

/** @type {(changes: Partial<typeof state.lesson>) => void} */
const turnTo = (changes) => update({ lesson: { ...state.lesson, step: 0, ...changes } });
/** @type {(texts: string[]) => number} */
const widthFor = (texts) => Math.max(BOX, ...texts.map((text) => text.length * LETTER + 12));
/** @type {(...names: (string | false | undefined)[]) => string} */
const classes = (...names) => names.filter(Boolean).join(" ");

/**
 * @param {Answers["steps"]} lesson
 * @returns {Child[]}
 */
export function stepper({ walks, note, key }) {
  const walk = walks.find(({ method }) => method === state.lesson.method) ?? walks[0];
  if (!walk) return [];
  const last = walk.steps.length - 1;
  const at = Math.min(state.lesson.step, last);
  const step = /** @type {WalkStep} */ (walk.steps[at]);
  const tabs = walks.map(({ method }) =>
    button(TITLES[method] ?? method, () => turnTo({ method }), { "aria-pressed": method === walk.method }),
  );
  /** @type {(label: string, to: number, className?: string) => View} */
  const go = (label, to, className) => {
    const within = Math.min(Math.max(to, 0), last);
    // A disabled button would drop the keyboard's focus.
    return button(label, () => turnTo({ step: within }), { class: className, "aria-disabled": within === at });
  };
  const isTree = walk.calls.length > 0;
  const marks = isTree
    ? `Dashed: not known yet.${walk.method === "memo" ? " Square: read from the memo." : ""}`
    : `${walk.axes} Arrows come from the cells that are read.`;
  const lines = walk.code.map((line, index) =>
    h(
      "span",
      { class: step.lines.includes(index) && "running", "--hang": `${line.search(/\S|$/) + 2}ch` },
      `${line}\n`,
    ),
  );
  return [
    h("div", { class: "buttons methods", role: "group", "aria-label": "Method" }, tabs),
    prose(walk.idea),
    note && prose(note, "aside"),
    h("div", { class: "buttons" }, go("Next step", at + 1, "primary"), go("Back", at - 1), go("To the end", last)),
    h(
      "p",
      { id: "step", role: "status" },
      h("small", {}, `Step ${at + 1} of ${last + 1}`, step.shown && ` · Here: ${step.shown}`),
      phrase(step.words),
      at === last && walk.cost && h("b", {}, ` ${walk.cost}`),
    ),
    h(
      "div",
      { class: "beside" },
      h(
        "div",
        {},
        h("div", { class: "picture scrolls", tabindex: 0 }, isTree ? tree(walk, at) : table(walk, step)),
        prose(`${key} ${marks}`, "aside"),
      ),
      lines.length > 0 && h("pre", { id: "lesson-code", "aria-label": "The code in Python" }, lines),
    ),
  ];
}

/**
 * @param {string} className
 * @param {string} words
 * @param {number} width
 * @param {number} height
 * @param {(Child | Child[])[]} content
 * @returns {View}
 */
function picture(className, words, width, height, ...content) {
  const size = { width, height, viewBox: `0 0 ${width} ${height}`, "--least": `${width * 0.8}px` };
  return h("svg", { ...size, class: className, role: "img", "aria-label": words }, ...content);
}

/**
 * The tree of calls, in which those after step `at` are faint.
 * @param {Walk} walk
 * @param {number} at
 * @returns {View}
 */
function tree({ calls, steps }, at) {
  const width = widthFor(calls.map(({ label }) => label));
  const across = width + widthFor(calls.map(({ worth }) => worth)) / 2 + 2;
  const down = BOX + GAP * 1.5;
  /** @type {[View[], View[]]} */
  const [edges, nodes] = [[], []];
  let [leaves, height] = [0, 0];
  /** @type {(index: number, y: number) => number} */
  const place = (index, y) => {
    const inner = calls.flatMap(({ caller, asked }, own) =>
      caller === index ? [{ x: place(own, y + down), asked }] : [],
    );
    const x = inner[0]?.x ?? width / 2 + 4 + across * leaves++;
    height = Math.max(height, y + down / 2);
    for (const below of inner) {
      const d = `M${x} ${y}C${x} ${y + down / 2} ${below.x} ${y + down / 4} ${below.x} ${y + down}`;
      edges.push(h("path", { d, class: below.asked > at && "ahead" }));
    }
    const { label, worth, asked, answered, is_recalled } = /** @type {Walk["calls"][number]} */ (calls[index]);
    const isKnown = answered !== null && answered <= at;
    const look = classes(
      isKnown ? worth === "L" && "L" : "unknown",
      is_recalled && "recalled",
      steps[at]?.at === index && "current",
    );
    const shape = h("rect", { x: x - width / 2, y: y - BOX / 2, width, height: BOX, rx: is_recalled ? 3 : BOX / 2 });
    const result = isKnown && h("text", { x: x + width / 2 - 3, y: y - BOX / 2 + 2, class: "worth" }, worth);
    nodes.push(h("g", { class: asked > at ? "ahead" : look }, shape, h("text", { x, y: y + 5 }, label), result));
    return x;
  };
  place(0, down / 2 + 4);
  return picture("tree", `The tree of ${calls.length} calls`, leaves * across + GAP, height, edges, nodes);
}

/**
 * The cells, with an arrow from each that `step` reads.
 * @param {Walk} walk
 * @param {WalkStep} step
 * @returns {View}
 */
function table({ cells, rows, columns }, { at, reads, known: [first, last], windows }) {
  const width = widthFor([...cells.map(({ worth }) => worth), ...columns]) + 6;
  const [across, down] = [width + GAP, BOX + GAP + 4];
  const [left, top] = [rows.length > 0 ? widthFor(rows) : 6, 28];
  /** @type {(index: number) => { x: number, y: number }} the middle of a cell */
  const middle = (index) => ({
    x: left + across * (cells[index]?.column ?? 0) + width / 2,
    y: top + down * (cells[index]?.row ?? 0) + BOX / 2,
  });
  const boxes = cells.map(({ worth }, index) => {
    const { x, y } = middle(index);
    const isHeld = first <= index && index <= last;
    const isInView = index === (at ?? windows.at(-1)?.[1]);
    const look = classes(
      isHeld ? worth === "L" && "L" : "unknown",
      reads.includes(index) && "read",
      isInView && "current",
      index === at && "filled",
    );
    const shape = h("rect", { x: x - width / 2, y: y - BOX / 2, width, height: BOX, rx: 6 });
    return h("g", { class: look }, shape, h("text", { x, y: y + 5 }, isHeld ? worth : index < first ? "·" : "?"));
  });
  const frames = windows.map(([from, to], index) => {
    const frame = {
      x: middle(from).x - across / 2 + 1,
      y: top - 6 + 2 * index,
      width: across * (to - from + 1) - 2,
      height: BOX + 10,
    };
    return h("rect", { ...frame, rx: 8, class: `window window-${index}` });
  });
  const headings = [
    ...columns.map((text, column) =>
      h("text", { x: left + across * column + width / 2, y: 15, class: "heading" }, text),
    ),
    ...rows.map((text, row) =>
      h("text", { x: left / 2 - 2, y: top + down * row + BOX / 2 + 5, class: "heading" }, text),
    ),
  ];
  const arrows = at === null ? [] : reads.map((read) => arrow(middle(read), middle(at), width, rows.length > 0));
  const height = top + down * Math.max(rows.length, 1) + (rows.length > 0 ? 0 : BOX);
  const words = `The table, with ${last - first + 1} of ${cells.length} cells filled`;
  return picture("cells", words, left + across * columns.length, height, frames, headings, boxes, arrows);
}

/**
 * An arrow between the edges of two cells. Within a row or a column it bends round those between them.
 * @param {{ x: number, y: number }} from
 * @param {{ x: number, y: number }} to
 * @param {number} width of a cell
 * @param {boolean} isGrid
 * @returns {View}
 */
function arrow(from, to, width, isGrid) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const [right, lower] = [Math.sign(dx) * (width / 2), Math.sign(dy) * (BOX / 2)];
  let [start, end] = [
    { x: from.x + right, y: from.y + lower },
    { x: to.x - right, y: to.y - lower },
  ];
  let bend = { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 };
  if (dy === 0 && (!isGrid || Math.abs(dx) > width + GAP)) {
    const depth = isGrid ? GAP * 1.6 : Math.min(GAP + Math.abs(dx) / 4, BOX * 2.6);
    // The further an arrow comes, the further along the edge it lands, so that the heads stay apart.
    const landing = Math.sign(dx) * Math.min(Math.abs(dx) / 7 - width / 2, width / 3);
    [start, end] = [
      { x: from.x, y: from.y + BOX / 2 },
      { x: to.x + landing, y: to.y + BOX / 2 + 2 },
    ];
    bend = { x: (start.x + end.x) / 2, y: start.y + depth };
  } else if (dx === 0 && Math.abs(dy) > BOX * 2) {
    [start, end] = [
      { x: from.x + width / 2, y: from.y },
      { x: to.x + width / 2 + 2, y: to.y },
    ];
    bend = { x: start.x + GAP * 1.6, y: bend.y };
  }
  const angle = (Math.atan2(end.y - bend.y, end.x - bend.x) * 180) / Math.PI;
  return h(
    "g",
    { class: "arrow" },
    h("path", { d: `M${start.x} ${start.y}Q${bend.x} ${bend.y} ${end.x} ${end.y}` }),
    h("polygon", { points: "0,0 -9,-4.5 -9,4.5", transform: `translate(${end.x} ${end.y}) rotate(${angle})` }),
  );
}
