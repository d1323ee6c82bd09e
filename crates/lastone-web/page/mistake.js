// A mistake in the form: its place, its cause, and what could be clicked to mend it.

/** @import { Cause, Reading } from "./api.js" */
/** @import { Subject } from "./cards.js" */
/** @import { Child, View } from "./dom.js" */
import { refusal } from "./cards.js";
import { button, h } from "./dom.js";
import { heapsOf, namedGame } from "./shelf.js";
import { state, update } from "./state.js";
import { prose } from "./words.js";

/**
 * The text before, in and after a span.
 * @param {string} text
 * @param {[number, number]} span in bytes of UTF-8
 * @returns {[string, string, string]}
 */
export function around(text, [start, end]) {
  const bytes = new TextEncoder().encode(text);
  /** @type {(from: number, to?: number) => string} */
  const piece = (from, to) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(from, to));
  return [piece(0, start), piece(start, end), piece(end)];
}

/**
 * @param {Cause & { field: string }} mistake
 * @param {Subject} subject
 * @returns {View}
 */
export function mend(mistake, subject) {
  const { field, span, readings = [] } = mistake;
  const text = field === "rules" || field === "heaps" ? state[field] : state.inputs[field.slice("inputs.".length)];
  const [named, shelved] = [namedGame(subject), subject.read.answer?.shelved];
  const offers = readings.map((reading) =>
    button(inWords(reading), () => update({ ...reading, inputs: { ...state.inputs, ...reading.inputs } })),
  );
  // Heaps that were typed for another game may be too many or too few for this one.
  if (field === "heaps" && !span && named) {
    offers.push(button(`Start from ${heapsOf(named)}`, () => update({ heaps: heapsOf(named) })));
  }
  if (field.startsWith("inputs") && shelved) {
    offers.push(button("Use a sample", () => update({ inputs: shelved.inputs })));
  }
  if (field === "misere") offers.push(button("Turn misère off", () => update({ misere: false })));
  if (field === "rules" && span && state.rules.includes("\n")) offers.push(button("Go to it", () => goTo(span)));
  const [cause, help] = refusal(mistake);
  const choice = readings.length > 0 ? prose("Did you mean:", "aside") : help;
  const place = span && text && excerpt(text, span);
  return h("div", { class: "mistake" }, place, cause, choice, h("div", { class: "buttons" }, offers));
}

/**
 * Selects a span of the rules.
 * @param {[number, number]} span
 * @returns {void}
 */
function goTo(span) {
  update({ showsSource: true });
  const [before, wrong] = around(state.rules, span);
  const editor = document.querySelector("textarea");
  editor?.setSelectionRange(before.length, before.length + wrong.length);
  editor?.focus({ preventScroll: true });
  document.querySelector(".copy mark")?.scrollIntoView({ block: "nearest" });
}

/**
 * @param {Reading} reading
 * @returns {string}
 */
function inWords({ rules, heaps, inputs }) {
  if (inputs) return Object.entries(inputs).flat().join(" = ");
  const count = heaps?.split(" ").length ?? 0;
  const position = count === 1 ? `one heap of ${heaps}` : `${count} heaps: ${heaps}`;
  return [rules && (heaps ? `the rules ${rules}` : `the amounts ${rules}`), heaps && position]
    .filter(Boolean)
    .join(", on ");
}

/**
 * The line of a mistake, with the mistake marked.
 * @param {string} text
 * @param {[number, number]} span
 * @returns {View}
 */
export function excerpt(text, span) {
  const [before, wrong, after] = around(text, span);
  const lines = before.split("\n");
  /** @type {(long: string) => string} */
  const head = (long) => long.replace(/\n.*/s, "").replace(/^(.{40}).+$/u, "$1…");
  const start = [...(lines.at(-1) ?? "")];
  /** @type {Child} */
  const line = text.includes("\n") && h("small", {}, `Line ${lines.length}: `);
  const tail = `${start.length > 40 ? "…" : ""}${start.slice(-40).join("")}`;
  return h("pre", {}, line, tail, h("mark", {}, head(wrong) || " "), head(after));
}
