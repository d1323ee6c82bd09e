// The one state from which the whole page is drawn. Nothing else remembers anything but answers, by their question.

/** @import { Address } from "./address.js" */
/** @import { Input, Move, Played } from "./api.js" */
/** @import { Piece } from "./board.js" */
import { aboutLink, readAddress, writeAddress } from "./address.js";

/**
 * What the player has done towards the next move.
 * @typedef {object} Hand
 * @property {Piece[]} picked on the board
 * @property {import("./pieces.js").Spot[]} [spots] on the board of a program
 * @property {Move} [chosen] from the list
 * @property {string} [typed]
 * @property {boolean} [showsAll] whether a long list of moves is unfolded
 * @property {boolean} [hasHint]
 * @property {Played} [attempt] a pick that is not a listed move, or words that were sent
 * @property {boolean} [isApart] whether stones that are not neighbours were to be taken
 *
 * @typedef {object} Passing the part of the state that no address holds
 * @property {Hand} hand
 * @property {number} chance picks the computer's move where none wins
 * @property {false | "board" | "typed"} wantsFocus where in the game the keyboard returns to on a person's turn
 * @property {{ played: Played[], starts: string }} [abandoned] the game before this one, for Undo
 * @property {Record<string, number>} efforts how often each question was given longer
 * @property {{ method: string, start?: number, step: number }} lesson
 * @property {boolean} showsValues whether the strip has Grundy values
 * @property {string} copied the code on the clipboard
 * @property {boolean} isTyping
 * @property {string} editor the field whose changes the newest entry of the history is still gathering
 * @property {boolean} isBrowsing whether keys are going through the list of games
 * @property {boolean} hasOwnHeaps whether the user has typed any
 * @property {Input[] | undefined} declared the inputs of the rules that were last read; none after a link or a pick
 * @property {Record<string, string>} spare the texts of fields that have gone, for when an edit brings them back
 * @property {ReturnType<typeof aboutLink>} link of the link that the position came from
 * @property {boolean} showsSource whether a small screen shows the program of a listed game
 * @property {string} search what is looked for among the games
 * @property {boolean} isSearching
 * @property {boolean} isUnderWay whether the first answer is in, so that what it does not need may be fetched
 * @property {number} plotWidth
 *
 * @typedef {Address & Passing} State
 */

/** Milliseconds without a key before what was typed is asked. */
const TYPING = 250;

/** @type {Readonly<State>} */
export let state = {
  ...readAddress(location.hash),
  hand: { picked: [] },
  chance: Math.random(),
  wantsFocus: false,
  efforts: {},
  lesson: { method: "recursion", step: 0 },
  showsValues: false,
  copied: "",
  isTyping: false,
  editor: "",
  isBrowsing: false,
  hasOwnHeaps: false,
  declared: undefined,
  spare: {},
  link: aboutLink(location.hash),
  showsSource: false,
  search: "",
  isSearching: false,
  isUnderWay: false,
  plotWidth: 0,
};

let draw = () => {};
let typing = 0;
/** The address of the newest entry of the history, as this page last wrote or read it. */
let recorded = writeAddress(state);

/**
 * @param {() => void} listener is called after every change
 * @returns {void}
 */
export function onChange(listener) {
  draw = listener;
}

/** @type {(of: State) => string} */
const gameOf = ({ rules, misere }) => JSON.stringify([rules, misere]);
/** @type {(of: State) => string} */
const startOf = (of) => JSON.stringify([gameOf(of), of.heaps, of.inputs]);
/** @type {(of: State) => string} */
const turnOf = (of) => JSON.stringify([startOf(of), of.played, of.starts]);

/**
 * The state after `changes`, without what belonged to the game, the start or the turn that they leave behind.
 * @param {Partial<State>} changes
 * @returns {State}
 */
function changed(changes) {
  const next = { ...state, ...changes };
  const isAnotherLesson = gameOf(next) !== gameOf(state) || next.inputs !== state.inputs;
  if (isAnotherLesson) next.lesson = { method: state.lesson.method, step: 0 };
  if (startOf(next) !== startOf(state)) next.abandoned = undefined;
  if (startOf(next) !== startOf(state)) Object.assign(next, { played: changes.played ?? [], wantsFocus: false });
  if (startOf(next) !== startOf(state)) next.link = aboutLink("");
  if (turnOf(next) !== turnOf(state)) Object.assign(next, { hand: { picked: [] }, chance: Math.random() });
  if (writeAddress(next) !== writeAddress(state)) next.editor = changes.editor ?? "";
  return next;
}

/**
 * Changes the state. Another game or start gets an entry in the history, which a run of changes by one `editor` shares.
 * @param {Partial<State>} changes
 * @returns {void}
 */
export function update(changes) {
  const [before, next] = [state, changed(changes)];
  const isNewEntry = startOf(next) !== startOf(before) && !(next.editor && next.editor === before.editor);
  state = next;
  if (isNewEntry) {
    record(before);
    recorded = writeAddress(next);
    history.pushState(null, "", recorded);
  } else if (!next.isTyping) {
    // Browsers ration changes of the address, so it does not follow every key.
    record(next);
  }
  draw();
}

/**
 * Changes the state during a drawing, in a way that leaves the game, its moves and its entry in the history as they are.
 * @param {Partial<State>} changes
 * @returns {void}
 */
export function amend(changes) {
  state = { ...state, ...changes };
  if (!state.isTyping) record(state);
}

/**
 * @param {State} shown
 * @returns {void}
 */
function record(shown) {
  // A later release's link may hold more than this page could write back.
  if (writeAddress(shown) === recorded || shown.link.isLater) return;
  recorded = writeAddress(shown);
  history.replaceState(null, "", recorded);
}

/**
 * Takes text from a field. No question is asked until the typing pauses.
 * @param {string} editor
 * @param {Partial<State>} changes
 * @returns {void}
 */
export function type(editor, changes) {
  clearTimeout(typing);
  typing = setTimeout(() => update({ isTyping: false }), TYPING);
  update({ ...changes, editor, isTyping: true });
}

/**
 * Ends a run of changes, so that the next gets its own entry in the history.
 * @returns {void}
 */
export function finishEditing() {
  if (state.editor || state.isTyping) update({ editor: "", isTyping: false });
}

addEventListener("popstate", () => {
  const opened = changed({ ...readAddress(location.hash), declared: undefined, spare: {} });
  state = { ...opened, link: aboutLink(location.hash), isTyping: false };
  recorded = writeAddress(state);
  draw();
});
