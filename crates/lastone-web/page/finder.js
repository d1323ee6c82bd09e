// The list of games with their descriptions, and a field that searches it.

/** @import { View } from "./dom.js" */
/** @import { Entry } from "./shelf.js" */
import { button, h, withValue } from "./dom.js";
import { groups } from "./shelf.js";
import { state, update } from "./state.js";
import { phrase, prose } from "./words.js";

/** @type {(text: string) => string[]} */
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];

/**
 * Whether each word of the search starts some word of the entry.
 * @param {Entry} entry
 * @returns {boolean}
 */
function isFound({ key, title, description }) {
  const words = wordsOf(`${title} ${description} ${key.startsWith("lastone.") ? "" : key}`);
  return wordsOf(state.search).every((start) => words.some((word) => word.startsWith(start)));
}

/** @type {(entry: Entry) => void} */
const open = ({ changes }) => {
  update({ ...changes(), isSearching: false, search: "" });
  document.getElementById("game")?.focus();
};

/**
 * @returns {View}
 */
export function finder() {
  const found = groups().map(({ label, entries }) => ({ label, entries: entries.filter(isFound) }));
  const all = found.flatMap(({ entries }) => entries);
  const best = all.find(({ title }) => `${wordsOf(title)}` === `${wordsOf(state.search)}`) ?? all[0];
  /** @type {(entry: Entry) => View} */
  const row = (entry) =>
    h(
      "p",
      { class: "aside" },
      button(entry.title, () => open(entry), { class: "link" }),
      phrase(entry.description.slice(0, 200)),
    );
  const lists = found.flatMap(({ label, entries }) => (entries[0] ? [h("h2", {}, label), ...entries.map(row)] : []));
  /** @type {(event: KeyboardEvent) => void} */
  const onkeydown = (event) => {
    if (event.key === "Escape") update({ isSearching: false });
    if (event.key !== "Enter" || !best) return;
    event.preventDefault();
    open(best);
  };
  const search = h("input", {
    id: "search",
    type: "search",
    "aria-label": "Find a game",
    placeholder: "a name, a word or a problem's number",
    autocomplete: "off",
    value: state.search,
    oninput: withValue((search) => update({ search })),
    onkeydown,
  });
  const none = prose("No game has those words. Type its rules, or write a program.", "aside");
  return h("div", { id: "finder" }, search, h("div", { id: "found" }, best ? lists : none));
}
