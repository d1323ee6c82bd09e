// The fields of the position: the heaps, or one for each input that the rules declare.

/** @import { Answers, Cause, Input } from "./api.js" */
/** @import { Properties, View } from "./dom.js" */
import { h, withValue } from "./dom.js";
import { amend, finishEditing, state, type } from "./state.js";

/** @type {Record<string, string>} */
const PLACEHOLDERS = { number: "a number", lists: "lists: [[1,2], [3]]" };

/** @type {(input: Input) => boolean} */
export const isHeap = ({ is_given, has_start }) => !is_given && !has_start;

/**
 * Once rules are read, leaves in the form and the link only the inputs that are theirs, and fills what it can.
 * @param {Answers["read"]} read
 * @returns {void}
 */
export function fitInputs({ inputs: declared, shelved }) {
  const before = state.declared;
  const isFilled = declared.every(({ name, has_start }) => has_start || Object.hasOwn(state.inputs, name));
  if (isFilled && JSON.stringify(declared) === JSON.stringify(before)) return;

  const texts = new Map(Object.entries({ ...state.spare, ...state.inputs }));
  // A text overrules a start value only if it was given for that, by a link or under rules that had one too.
  /** @type {(name: string) => boolean} */
  const overrules = (name) =>
    Object.hasOwn(state.inputs, name) && (!before || before.some((old) => old.name === name && old.has_start));
  const shown = declared.filter(({ name, has_start }) => !has_start || overrules(name));
  const sample = new Map(Object.entries(shelved?.inputs ?? {}));
  // The heaps from before the rules became a program are still its heaps.
  const [heap, ...otherHeaps] = declared.filter(isHeap);
  const hasHeaps = before ? state.hasOwnHeaps : state.link.hasHeaps;
  if (heap && otherHeaps.length === 0 && !texts.has(heap.name)) {
    const isWhole = shown.every(({ name }) => name === heap.name || texts.has(name));
    if (!shelved || (hasHeaps && isWhole)) texts.set(heap.name, state.heaps);
  }
  const inputs = Object.fromEntries(shown.map(({ name }) => [name, texts.get(name) || sample.get(name) || ""]));
  amend({ declared, inputs, spare: Object.fromEntries([...texts].filter(([, text]) => text)) });
}

/**
 * While the rules cannot be read, the fields stay.
 * @param {Cause | undefined} mistake
 * @returns {View[]}
 */
export function positionFields(mistake) {
  const { declared, inputs } = state;
  const names = Object.keys(inputs);
  if ((declared ?? names).length === 0) {
    const heaps = field("heaps", state.heaps, mistake, (text) => type("heaps", { heaps: text, hasOwnHeaps: true }));
    return [h("label", {}, "Heaps", h("input", { ...heaps, placeholder: "3 4 5, or 10^18" }))];
  }
  return Object.entries(inputs).map(([name, value]) => {
    const [id, input] = [`inputs.${name}`, declared?.find((other) => other.name === name)];
    const properties = field(id, value, mistake, (text) => type(id, { inputs: { ...state.inputs, [name]: text } }));
    // The judge's name for it is worth its room only where it is another word.
    const label = input?.label?.toLowerCase() !== name.replaceAll("_", "").toLowerCase() && input?.label;
    return h(
      "label",
      { class: input?.kind === "number" && !label && "short" },
      h("span", {}, h("code", {}, name), label && ` (${label})`),
      h("input", { ...properties, placeholder: input && placeholder(input) }),
    );
  });
}

/**
 * @param {Input} input
 * @returns {string}
 */
function placeholder({ kind, has_start, alphabet }) {
  if (has_start) return "as the rules start it";
  if (alphabet && kind !== "lists") return `a string of ${alphabet}`;
  return PLACEHOLDERS[kind] ?? "numbers: 5, 3, 1";
}

/**
 * @param {string} id the name that a mistake has for the field
 * @param {string} value
 * @param {Cause | undefined} mistake
 * @param {(text: string) => void} onType
 * @param {boolean} [goesOn] whether Enter starts a new line
 * @returns {Properties}
 */
export function field(id, value, mistake, onType, goesOn = false) {
  /** @type {(event: KeyboardEvent) => void} */
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || goesOn) return;
    event.preventDefault();
    finishEditing();
  };
  return {
    id,
    value,
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
    "aria-invalid": mistake?.field === id,
    "aria-describedby": "mistake",
    oninput: withValue(onType),
    onblur: finishEditing,
    onkeydown,
  };
}

/**
 * Draws the page. If that takes away the field that has the focus, the first one that is left gets it.
 * @param {() => void} draw
 * @returns {void}
 */
export function keepingFocus(draw) {
  const focused = document.querySelector(".position :focus");
  draw();
  if (!focused || focused.isConnected) return;
  const next = document.getElementById(focused.id) ?? document.querySelector(".position input");
  if (next instanceof HTMLElement) next.focus();
}
