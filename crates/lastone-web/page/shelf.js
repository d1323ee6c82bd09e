// The list of games: the user's own, those with a name, and the shelf of programs.

/** @import { NamedGame, ShelfGame } from "./api.js" */
/** @import { Subject } from "./cards.js" */
/** @import { State } from "./state.js" */
/** @import { View } from "./dom.js" */
import { ask } from "./api.js";
import { h, option, withValue } from "./dom.js";
import { keptGames } from "./kept.js";
import { state, update } from "./state.js";

/**
 * @typedef {object} Entry
 * @property {string} key
 * @property {string} title
 * @property {string} description
 * @property {() => Partial<State>} changes what opening it changes
 */

const PUZZLES = ["nim-game", "coins-in-a-line"];
/** The judges that have a group to themselves. */
const JUDGES = ["LeetCode", "LintCode"];
const NUMERALS = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X"];

/**
 * Heaps that make a good first game.
 * @type {Record<string, string>}
 */
const OPENING_HEAPS = {
  nim: "3 4 5",
  lasker: "4 7",
  wythoff: "7 9",
  euclid: "5 13",
  "moore K": "3 5 6 7",
  staircase: "0 3 4 2",
  "coins-in-a-line": "10",
  "fibonacci-nim": "20",
};

/** @type {(game: NamedGame) => string} */
const rulesOf = ({ name, rules }) => (/^0\./.test(rules) ? name : rules.replace("moore K", "moore 2"));
/** @type {(game: NamedGame | undefined) => string} */
export const heapsOf = (game) => OPENING_HEAPS[game?.name ?? ""] ?? "13";

const named = () => ask("games", {}).answer?.games ?? [];
const shelf = () => (state.isUnderWay && ask("shelf", {}).answer?.shelf) || [];

/** @type {(rules: string) => NamedGame | undefined} */
const namedBy = (rules) => named().find((game) => [rulesOf(game), game.name].includes(rules.trim()));
/** @type {(rules: string) => ShelfGame | undefined} */
const shelvedBy = (rules) => shelf().find(({ name, text }) => [name, text.trim()].includes(rules.trim()));

/**
 * The game of heaps that the rules state, if it has a name.
 * @param {Subject} subject
 * @returns {NamedGame | undefined}
 */
export function namedGame({ read }) {
  return namedBy(state.rules) ?? (read.answer?.is_program ? undefined : read.answer?.named) ?? undefined;
}

/**
 * The rules in the form, or for the two puzzles their names, which bring their judges' problems with them.
 * @returns {string}
 */
export function rulesWithProblem() {
  return PUZZLES.find((name) => name === namedBy(state.rules)?.name) ?? state.rules;
}

/**
 * A program's first comment, or else the start of the rules.
 * @param {string} rules
 * @returns {string}
 */
export function titleOf(rules) {
  const text = rules.trim().replace(/^# lastone game \d+\s*/, "");
  return (/^#\s*(\S.*)/.exec(text)?.[1] ?? text.replace(/\s*\n\s*/g, "; ")).slice(0, 60);
}

/**
 * What opening other rules changes, besides the position.
 * @param {string} rules
 * @returns {Partial<State>}
 */
export function opening(rules) {
  return { rules, inputs: {}, declared: undefined, spare: {}, to: "", claim: "wins", formula: "", showsSource: false };
}

/**
 * @param {NamedGame} game
 * @returns {Entry}
 */
function ofNamed(game) {
  const changes = () => {
    // Heaps that the user typed stay.
    const isSuggested = ["", heapsOf(undefined), ...Object.values(OPENING_HEAPS)].includes(state.heaps.trim());
    return { ...opening(rulesOf(game)), heaps: isSuggested && !state.hasOwnHeaps ? heapsOf(game) : state.heaps };
  };
  return { key: game.name, title: game.title, description: game.description, changes };
}

/**
 * @param {ShelfGame} game
 * @returns {Entry}
 */
function ofShelved({ name, title, description, source, text, inputs }) {
  const changes = () => ({ ...opening(text.trim()), inputs, misere: false });
  return { key: `${name}.game`, title, description: `${description} (${source})`, changes };
}

/**
 * The kept games, each text once, but for those that the list has anyway.
 * @returns {(Entry & { rules: string })[]}
 */
function ownGames() {
  const isFirst = (/** @type {string} */ key, /** @type {string} */ rules) =>
    keptGames().find(([, game]) => game.rules === rules)?.[0] === key;
  const own = keptGames().filter(([key, { rules }]) => isFirst(key, rules) && !namedBy(rules) && !shelvedBy(rules));
  return own.map(([key, { rules, heaps, inputs, misere }]) => {
    const isCopy = shelf().some(({ title }) => title === titleOf(rules));
    const changes = () => ({ ...opening(rules), heaps, inputs, misere });
    const description = rules.includes("\n") ? rules.replace(/^#.*/gm, "").trim().replace(/\n+/g, "; ") : "";
    return { key, rules, title: `${titleOf(rules)}${isCopy ? ", changed" : ""}`, description, changes };
  });
}

/**
 * @returns {Entry | undefined} the user's own game that is in the form
 */
export function ownGame() {
  return ownGames().find(({ rules }) => rules === state.rules);
}

/**
 * By title, with Stone Game IX after Stone Game V.
 * @param {Entry[]} entries
 * @returns {Entry[]}
 */
function sorted(entries) {
  /** @type {(entry: Entry) => string} */
  const order = ({ title }) => title.replace(/^(A|The) /, "").replace(/\b[IVX]+$/, (end) => `${NUMERALS.indexOf(end)}`);
  return [...entries].sort((one, other) => order(one).localeCompare(order(other), "en"));
}

/**
 * @returns {{ label: string, entries: Entry[] }[]}
 */
export function groups() {
  /** @type {(game: NamedGame) => boolean} */
  const isPuzzle = ({ name }) => PUZZLES.includes(name);
  /** @type {(judge: string | undefined) => Entry[]} */
  const setBy = (judge) => {
    const games = shelf().filter(({ source }) => JUDGES.find((name) => source.startsWith(name)) === judge);
    return sorted(games.map(ofShelved));
  };
  const others = named().filter((game) => !isPuzzle(game));
  return [
    { label: "The two puzzles", entries: named().filter(isPuzzle).map(ofNamed) },
    { label: "Your games", entries: sorted(ownGames()) },
    { label: "Games of heaps", entries: sorted(others.map(ofNamed)) },
    ...JUDGES.map((judge) => ({ label: `Problems of ${judge}`, entries: setBy(judge) })),
    { label: "Problems of other judges", entries: setBy(undefined) },
  ];
}

/**
 * @param {Subject} subject
 * @returns {View}
 */
export function picker(subject) {
  const all = groups();
  const onchange = withValue((key) => {
    const next = all.flatMap(({ entries }) => entries).find((entry) => entry.key === key);
    // A closed list changes at each arrow key, and those changes are one choice.
    if (next) return update({ ...next.changes(), editor: state.isBrowsing ? "game" : "" });
    update({ showsSource: true });
    document.querySelector("textarea")?.select();
  });
  const onkeydown = () => update({ isBrowsing: true });
  const done = () => update({ isBrowsing: false, editor: "" });
  const lists = all.map(({ label, entries }) => {
    const options = entries.map(({ key, title }) => option(key, title));
    return options.length > 0 && h("optgroup", { label }, options);
  });
  const shelved = namedBy(state.rules) ? undefined : (shelvedBy(state.rules) ?? subject.read.answer?.shelved);
  const value = shelved ? `${shelved.name}.game` : (ownGame()?.key ?? namedGame(subject)?.name ?? "");
  const properties = { id: "game", value, onchange, onkeydown, onpointerdown: done, onblur: done };
  return h("select", properties, option("", "Your own rules"), lists);
}
