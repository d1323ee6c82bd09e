// What may be found besides a period: a formula, a recurrence, an automaton, a misère quotient.

/** @import { Automaton, Losing, Quotient, Recurrence } from "./api.js" */
/** @import { Child, View } from "./dom.js" */
import { h } from "./dom.js";
import { brief, disclosure, glossary, listed, prose } from "./words.js";

/** An automaton with more arrows than this is described, and not listed. */
const MOST_ARROWS = 600;

/**
 * @param {?Losing | undefined} losing
 * @returns {Child}
 */
export function formula(losing) {
  if (!losing?.formula) return null;
  const verb = losing.status === "proved" ? "loses exactly" : "seems to lose";
  return h(
    "div",
    { id: "formula" },
    prose(`For ${brief(losing.scope)}, the player to move ${verb} when \`${brief(losing.formula)}\`.`),
    losing.checked && prose(`Not proved: it was checked on ${losing.checked.cases}, and may fail beyond.`, "aside"),
  );
}

/**
 * @param {?Losing | undefined} losing
 * @returns {Child}
 */
export function firstLosing(losing) {
  if (!losing?.first?.length) return null;
  const { first, names = [] } = losing;
  /** @type {(value: unknown) => string} */
  const written = (value) => (Array.isArray(value) ? `[${value.map(written)}]` : `${value}`);
  /** @type {(values: unknown) => string} */
  const start = (values) => (names.length > 1 && Array.isArray(values) ? `(${values.map(written)})` : written(values));
  return prose(
    brief(`The first to lose: \`${start(names.length > 1 ? names : names[0])}\` = ${first.map(start).join(", ")}.`),
    "aside",
  );
}

/**
 * @param {?Recurrence | undefined} found
 * @returns {Child}
 */
export function recurrence(found) {
  if (!found) return null;
  const equation = h("pre", { class: "equation", tabindex: 0 }, found.equation.join("\n"));
  return disclosure(
    "How each position is worked out",
    prose(found.entry),
    equation,
    prose(`The answer is \`${found.answer}\`.`),
    prose(found.cost, "aside"),
  );
}

/**
 * @param {?Automaton | undefined} found
 * @param {boolean} isAlignedLeft
 * @returns {Child}
 */
export function automaton(found, isAlignedLeft) {
  if (!found) return null;
  const { places, reads, accepting, states } = found;
  const digits = reads.length > 1 ? "one digit of each at a time" : "its digits";
  const alignment = isAlignedLeft ? "Align them at the left, with no leading 0, and fill up with _ on the right. " : "";
  const written = (/** @type {number} */ digit) => (isAlignedLeft && digit === places[1] ? "_" : digit);
  const usage =
    `Write ${listed(reads.map((name) => `\`${name}\``))} with the place values ${places.join(", ")}, … ${alignment}` +
    `Start in state 0 and follow ${digits}, the highest first. To end in a state marked L loses. To end elsewhere, or to find no arrow, wins.`;
  const rows = states.map((arrows, state) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, `${state}`),
      h("td", {}, accepting.includes(state) ? "L" : ""),
      h(
        "td",
        {},
        arrows.map(({ digits, to }) => h("code", {}, `${digits.map(written).join()} → ${to}`)),
      ),
    ),
  );
  const head = h(
    "tr",
    {},
    ["State", "Ends", "Digits → next state"].map((name) => h("th", { scope: "col" }, name)),
  );
  const table =
    states.flat().length > MOST_ARROWS
      ? prose("It is too large to list.")
      : h("table", { id: "automaton" }, head, rows);
  const summary = `The automaton, of ${states.length} state${states.length === 1 ? "" : "s"}`;
  return disclosure(summary, prose(usage), table, glossary("automaton"));
}

/**
 * @param {?Quotient | undefined} found
 * @returns {Child}
 */
export function quotient(found) {
  if (!found) return null;
  const { status, order, checked_to, presentation, losing, values } = found;
  const reach = status === "proved" ? "all heaps" : `heaps up to ${checked_to}`;
  /** @type {(name: string, items: string[]) => View[]} */
  const fact = (name, items) => [
    h("dt", {}, name),
    h("dd", {}, h("code", {}, items.slice(0, 300).join(", ") + (items.length > 300 ? ", …" : ""))),
  ];
  const facts = [
    ...fact("The value of each heap from 0", values),
    ...fact("The products that lose", losing),
    ...fact("The rules for multiplying", presentation.relations),
  ];
  return disclosure(`The misère quotient for ${reach}, of order ${order}`, h("dl", {}, facts), glossary("quotient"));
}
