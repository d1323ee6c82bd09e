// The user's own games, in the browser's storage. Each has an item to itself, so two tabs never undo each other.
// What is stored is read by every later release: a field is never renamed, and never changes its meaning.

import { state, update } from "./state.js";

/**
 * @typedef {object} Kept
 * @property {number} version
 * @property {string} rules
 * @property {string} heaps
 * @property {Record<string, string>} inputs
 * @property {boolean} misere
 */

const VERSION = 1;
const PREFIX = "lastone.game.";
/** A change of at least so many characters, which leaves less than half of the text, starts another game. */
const REWRITE = 8;

/** Whether the browser has refused to store a game. It is then kept until the page closes. */
export let isRefused = false;

/** @type {Map<string, Kept>} by the key of its item */
let games = load();

/** @returns {Map<string, Kept>} */
function load() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return new Map(keys.flatMap((key) => parsed(localStorage.getItem(key)).map((game) => [key, game])));
  } catch {
    return new Map();
  }
}

/**
 * An item that is damaged, or of a later version, is left as it is.
 * @param {?string} item
 * @returns {Kept[]}
 */
function parsed(item) {
  try {
    const game = JSON.parse(item ?? "");
    const texts = [game.rules, game.heaps, ...Object.values(game.inputs)];
    return game.version === VERSION && texts.every((text) => typeof text === "string") ? [game] : [];
  } catch {
    return [];
  }
}

/**
 * @param {string} key
 * @param {Kept} [game] none removes the item
 * @returns {void}
 */
function store(key, game) {
  if (game) games.set(key, game);
  else games.delete(key);
  try {
    if (game) localStorage.setItem(key, JSON.stringify(game));
    else localStorage.removeItem(key);
    isRefused = false;
  } catch {
    isRefused = true;
  }
}

/** @type {(rules: string) => string | undefined} the newest, where several have that text */
const keyOf = (rules) => keptGames().find(([, game]) => game.rules === rules)?.[0];

/** @type {(rules: string) => Kept} */
const withPosition = (rules) => ({
  version: VERSION,
  rules,
  heaps: state.heaps,
  inputs: state.inputs,
  misere: state.misere,
});

/**
 * @returns {[string, Kept][]} each game with its key, the newest first
 */
export function keptGames() {
  return [...games].sort(([one], [other]) => other.localeCompare(one));
}

/**
 * Keeps what the user has just made of the rules in the form.
 * @param {string} rules
 * @returns {void}
 */
export function keepEdit(rules) {
  const edited = isRewrite(state.rules, rules) ? undefined : keyOf(state.rules);
  const key = edited ?? `${PREFIX}${Date.now()}-${Math.random().toString(36).slice(2, 8)}`;
  // Text that passes through that of another game has an item of its own, and so leaves that game where it is.
  if (rules.trim()) store(key, withPosition(rules));
  else if (edited) store(key);
}

/**
 * @param {string} before
 * @param {string} after
 * @returns {boolean}
 */
function isRewrite(before, after) {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const lost = before.length - head - tail;
  return lost >= REWRITE && lost > before.length / 2;
}

/** The game and position of the last drawing. */
let seen = "";

/**
 * Gives the game in the form, if it is kept, the position that is there now. Only a change in this tab is stored.
 * @returns {void}
 */
export function keepPosition() {
  const game = withPosition(state.rules);
  if (JSON.stringify(game) === seen) return;
  seen = JSON.stringify(game);
  const key = keyOf(state.rules);
  if (key) store(key, game);
}

/**
 * Takes the game in the form out of the list. Its text stays in the form.
 * @returns {void}
 */
export function forget() {
  for (const [key, { rules }] of keptGames()) if (rules === state.rules) store(key);
  update({});
}

addEventListener("storage", () => {
  if (!isRefused) games = load();
  update({});
});
