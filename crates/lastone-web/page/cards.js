// What all cards share: waiting, refusals and trying for longer.

/** @import { Answers, Asked, Cause, Question } from "./api.js" */
/** @import { Child, View } from "./dom.js" */
import { ask, recall } from "./api.js";
import { button, h } from "./dom.js";
import { state, update } from "./state.js";
import { disclosure, prose, sentence } from "./words.js";

/** Seconds that a question gets at first, and then from the user. */
const FIRST_TRY = 3;
const LONGER = 30;

/**
 * What the cards are about.
 * @typedef {object} Subject
 * @property {Asked<Answers["read"]>} read how the rules were understood
 * @property {Question} general the game for all values of its `given`s
 * @property {Question} game the game whose heaps a table varies
 * @property {string[]} heapNames the inputs that are those heaps, where the rules declare any
 * @property {Question} start the game with its first position
 */

/**
 * @template Answer
 * @typedef {Asked<Answer> & { effort: number, longer?: View }} Tried
 */

/**
 * Asks with as much effort as the user has asked for on this very question, once the rules have been read.
 * @template {keyof Answers} Route
 * @param {Subject} subject
 * @param {Route} route
 * @param {Question} question
 * @param {(effort: number) => Question} [reach] more fields, which do not make it another question
 * @returns {Tried<Answers[Route]>}
 */
export function attempt({ read }, route, question, reach = () => ({})) {
  if (!read.answer) return { effort: 0, cause: read.cause };
  const key = JSON.stringify([route, question]);
  const effort = state.efforts[key] ?? 0;
  /** @type {(level: number) => Question} */
  const at = (level) => ({ ...question, ...reach(level), timeout: level ? LONGER : FIRST_TRY });
  /** @type {(level: number) => () => void} */
  const goTo = (level) => () => update({ efforts: { ...state.efforts, [key]: level } });
  const tried = { ...ask(route, at(effort)), effort, longer: button("Try for longer", goTo(effort + 1)) };
  // A longer try that is stopped, or comes to nothing, gives way to the answer before it.
  const earlier = effort > 0 && !tried.answer ? recall(route, at(effort - 1)) : undefined;
  if (!earlier) return tried;
  return tried.cause?.kind === "undecided" ? { answer: earlier, effort } : { ...tried, stop: goTo(effort - 1) };
}

/**
 * Whether the form shows this cause at its place, for the user to mend.
 * @param {Cause | undefined} cause
 * @returns {cause is Cause & { field: string }}
 */
export function isInForm(cause) {
  return /^(rules|heaps|inputs|misere)\b/.test(cause?.field ?? "");
}

/**
 * Why there is no table or plot, if that is because a program's whole position is given.
 * @param {string} id
 * @param {Subject} subject
 * @returns {View | undefined}
 */
export function nothingToVary(id, { read, heapNames }) {
  if (!read.answer?.is_program || heapNames.length > 0) return undefined;
  const why = "There is no heap size to run through: this program works out its first state from what is given.";
  return unfit(id, prose(why, "aside"));
}

/**
 * @param {Cause} cause
 * @returns {Child[]}
 */
export function refusal({ kind, message, help, advice = help }) {
  const cause = prose(sentence(message), kind === "unsupported" ? "aside" : "cause");
  return [cause, advice && prose(sentence(advice), "aside")];
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Child} control stands beside the title
 * @param {View} content
 * @returns {View}
 */
export function card(id, title, control, content) {
  const heading = h("div", { class: "heading" }, h("h2", { id: `${id}-title` }, title), control);
  return h("section", { id: `${id}-card`, class: "card", "aria-labelledby": `${id}-title` }, heading, content);
}

/**
 * An answer, or why there is none.
 * @template Answer
 * @param {string} id
 * @param {Asked<Answer> & Partial<Tried<Answer>>} asked
 * @param {(answer: Answer) => (Child | Child[])[]} show
 * @param {(cause: Cause) => Child | Child[]} [wayOut]
 * @returns {View}
 */
export function result(id, asked, show, wayOut = () => null) {
  const { answer, cause, effort, longer, retry } = asked;
  if (answer) return settled(id, ...show(answer));
  if (!cause) return waiting(id, asked);
  if (isInForm(cause)) return settled(id, prose("This comes once the mistake above is mended.", "aside"));
  const more = cause.shortage === "time" && effort === 0 && longer;
  const frame = cause.kind === "unsupported" ? unfit : settled;
  return frame(id, refusal(cause), more, retry && button("Try again", retry), wayOut(cause));
}

/**
 * Why a card does not apply to the game.
 * @param {string} id
 * @param {(Child | Child[])[]} content
 * @returns {View}
 */
export function unfit(id, ...content) {
  const view = settled(id, ...content);
  return { ...view, properties: { ...view.properties, "data-unfit": true } };
}

/**
 * The cards that apply, and in the place of the others one line that opens to their reasons.
 * @param {View[]} cards
 * @returns {Child[]}
 */
export function gathered(cards) {
  const parts = cards.map((whole) => {
    const [heading, content] = /** @type {[View, View]} */ (whole.children);
    const { id, "data-unfit": isUnfit, "aria-busy": isBusy } = content.properties;
    // A card stays away until it has something to show, so that the page does not jump at each key.
    const isAway = isUnfit || (isBusy && document.getElementById(`${id}`)?.closest("#unfit"));
    return { whole, content, isAway, title: `${/** @type {View} */ (heading.children[0]).children[0]}` };
  });
  const away = parts.filter(({ isAway }) => isAway);
  const summary = `Not for this game: ${away.map(({ title }) => title).join(" · ")}`;
  const reasons = away.flatMap(({ title, content }) => [h("h2", {}, title), content]);
  return [
    ...parts.map(({ whole, isAway }) => !isAway && whole),
    away.length > 0 && h("div", { id: "unfit", class: "card" }, disclosure(summary, reasons)),
  ];
}

/**
 * @param {string} id
 * @param {(Child | Child[])[]} content
 * @returns {View}
 */
export function settled(id, ...content) {
  return h("div", { id, class: "result", "aria-busy": false }, h("div", { class: "content" }, ...content));
}

/**
 * What was there holds its place, so that the page does not jump, but it is dead at once and unseen in a moment.
 * @param {string} id
 * @param {Asked<unknown>} asked
 * @returns {View}
 */
export function waiting(id, { progress, stop }) {
  const count = (/** @type {number} */ number) => number.toLocaleString("en");
  const done =
    progress && ` ${count(progress.done)}${progress.total ? ` of ${count(progress.total)}` : ""} ${progress.unit}`;
  return h(
    "div",
    { id, class: "result", "aria-busy": true },
    h("div", { class: "content", inert: true, keep: true }),
    h("div", { class: "working" }, stop && button("Stop", stop), h("span", {}, "Working…", done)),
  );
}
