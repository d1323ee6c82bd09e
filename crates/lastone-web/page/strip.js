// The card of wins and losses: single heaps in a strip, or pairs of heaps in a grid.

/** @import { Answers } from "./api.js" */
/** @import { Subject, Tried } from "./cards.js" */
/** @import { Child, View } from "./dom.js" */
import { attempt, card, nothingToVary, result, unfit } from "./cards.js";
import { checkbox, h, roam } from "./dom.js";
import { state, update } from "./state.js";
import { glossary, prose } from "./words.js";

export const STRIP_HEAPS = 48;
const PAIR_HEAPS = 14;

/** @type {(outcomes: string) => string} */
const keyOf = (outcomes) =>
  `W: the player to move wins. L: they lose, whatever they do.${outcomes.includes("T") ? " T: a tie." : ""}`;

/**
 * @param {Subject} subject
 * @returns {Tried<Answers["table"]>}
 */
export function askStrip(subject) {
  return attempt(subject, "table", { ...subject.game, to: `${STRIP_HEAPS - 1}` });
}

/**
 * @param {Subject} subject
 * @returns {View}
 */
export function stripCard(subject) {
  const why = nothingToVary("strip", subject);
  if (why) return card("strip", "Wins and losses", null, why);
  const table = askStrip(subject);
  const onchange = () => update({ showsValues: !state.showsValues });
  const values = table.answer?.grundy && checkbox("values", "Show Grundy values", state.showsValues, onchange);
  const content =
    table.cause?.kind === "unsupported" && hasHeaps(subject)
      ? pairs(subject)
      : result("strip", table, (rows) => strip(subject, rows, table));
  return card("strip", "Wins and losses", values, content);
}

/**
 * @param {Subject} subject
 * @param {Answers["table"]} rows
 * @param {Tried<unknown>} table
 * @returns {(Child | Child[])[]}
 */
function strip(subject, { outcomes, grundy, leads }, { effort, longer }) {
  const values = state.showsValues ? grundy : null;
  const cells = [...outcomes].map((letter, heap) => cell(subject, [heap], letter, values?.[heap] ?? leads?.[heap]));
  const below = values || leads ? ` Its ${valueName(subject)} is below the letter.` : "";
  const isShort = outcomes.length < STRIP_HEAPS;
  return [
    prose(`${keyOf(outcomes)} Click a heap to solve it.${below}`, "aside"),
    h("div", { class: "strip roam", onkeydown: roam }, cells),
    isShort && prose(`The work got as far as heap ${outcomes.length - 1}.`, "aside"),
    isShort && effort === 0 && longer,
    values && glossary("Grundy value"),
  ];
}

/** @type {(subject: Subject) => string} */
const valueName = ({ read }) => (read.answer?.has_gain ? "lead" : "Grundy value");

/** @type {(subject: Subject) => boolean} */
const hasHeaps = ({ read, heapNames }) => !read.answer?.is_program || heapNames.length > 1;

/**
 * @param {Subject} subject
 * @returns {View}
 */
function pairs(subject) {
  const count = subject.read.answer?.heap_count ?? Math.max(subject.heapNames.length, 2);
  if (count !== 2) return unfit("strip", prose(`A table has room for one heap or two, and this game has ${count}.`));
  /** @type {(answer: Answers["pairs"]) => Child[]} */
  const grid = ({ outcomes }) => {
    const cells = outcomes.flatMap((row, first) =>
      [...row].map((letter, second) => cell(subject, [first, second], letter)),
    );
    return [
      prose(`${keyOf(outcomes.join())} Click a pair of heaps to solve it.`, "aside"),
      h(
        "div",
        { class: "wide scrolls" },
        h("div", { class: "strip pairs roam", "--columns": PAIR_HEAPS, onkeydown: roam }, cells),
      ),
    ];
  };
  return result("strip", attempt(subject, "pairs", { ...subject.game, to: `${PAIR_HEAPS - 1}` }), grid);
}

/**
 * @param {Subject} subject
 * @param {number[]} sizes
 * @param {string} letter
 * @param {string} [value]
 * @returns {View}
 */
function cell(subject, sizes, letter, value) {
  const { heapNames, start } = subject;
  const outcome = { L: "loses", T: "ties" }[letter] ?? "wins";
  const texts = heapNames.length > 1 ? sizes.map(String) : [sizes.join(" ")];
  const inputs = { ...state.inputs, ...Object.fromEntries(heapNames.map((name, place) => [name, texts[place] ?? ""])) };
  const typed = heapNames.length > 0 ? heapNames.map((name) => start.inputs?.[name]).join(" ") : state.heaps;
  const isCurrent = typed.replace(/[[\]]/g, "").trim() === sizes.join(" ");
  const properties = {
    type: "button",
    class: `${outcome}${isCurrent ? " home" : ""}`,
    "aria-label": `Heap ${sizes.join(" with ")} ${outcome}${value ? `, ${valueName(subject)} ${value}` : ""}`,
    "aria-current": isCurrent,
    onclick: () => update(heapNames.length > 0 ? { inputs } : { heaps: sizes.join(" ") }),
  };
  return h("button", properties, h("small", {}, sizes.join()), h("b", {}, letter), value && h("small", {}, value));
}
