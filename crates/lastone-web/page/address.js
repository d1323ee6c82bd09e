// The part of the state that is kept after the # of the page's address, so that it can be shared.
// Links are stored for years: a field is never renamed, and never changes its meaning.

/** @import { Input, Leaving, Played } from "./api.js" */
import { earlierProgram } from "./earlier.js";

/**
 * @typedef {object} Address
 * @property {string} rules one line, or a program
 * @property {string} heaps
 * @property {Record<string, string>} inputs the text of each input that the rules declare
 * @property {boolean} misere
 * @property {string} starts `you`, `computer` or `people`
 * @property {Played[]} played
 * @property {string} to the last heap of the plot, or nothing for one that suits the game
 * @property {string} lang
 * @property {string} method of the code
 * @property {boolean} judge whether the code has the judge's form
 * @property {boolean} conjecture whether the code, and an answer that is undecided, may rest on one
 * @property {string} claim what the user's formula tells
 * @property {string} formula
 */

/** The version of the links that this page writes. A link without one has version 1. */
const VERSION = 1;

export const LANGUAGES = {
  python: "Python",
  cpp: "C++",
  java: "Java",
  javascript: "JavaScript",
  go: "Go",
  rust: "Rust",
};
export const METHODS = {
  auto: "Best method",
  memo: "Recursion with a memo",
  table: "Table",
  rolling: "Window",
  search: "Search with a stack",
  pattern: "Pattern",
};
export const CLAIMS = {
  wins: "The first player wins if",
  loses: "The first player loses if",
  lead: "The first player's lead is",
  grundy: "The Grundy value is",
};
const INPUT = "in.";

/**
 * What a link says besides its game.
 * @param {string} hash
 * @returns {{ isLater: boolean, hasHeaps: boolean }} whether a later release made it, and whether it gives heaps
 */
export function aboutLink(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  return { isLater: Number(fields.get("v")) > VERSION, hasHeaps: fields.has("heaps") };
}

/**
 * @param {string} hash
 * @returns {Address}
 */
export function readAddress(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  /** @type {(name: string, usual: string, choices: string[]) => string} */
  const oneOf = (name, usual, choices) => choices.find((choice) => choice === fields.get(name)) ?? usual;
  const inputs = [...fields].filter(([name]) => name.startsWith(INPUT));
  return {
    rules: (fields.has("v") ? undefined : earlierProgram(fields)) ?? fields.get("rules") ?? "take 1..3",
    heaps: fields.get("heaps") ?? "13",
    inputs: Object.fromEntries(inputs.map(([name, text]) => [name.slice(INPUT.length), text])),
    misere: fields.get("misere") === "1",
    starts: oneOf("starts", "you", ["computer", "people"]),
    played: (fields.get("played") ?? "").split("_").filter(Boolean).map(readMove),
    to: fields.get("to") ?? "",
    lang: oneOf("lang", "python", Object.keys(LANGUAGES)),
    method: oneOf("method", "auto", Object.keys(METHODS)),
    judge: fields.get("judge") === "1",
    conjecture: fields.get("conjecture") === "1",
    claim: oneOf("claim", "wins", Object.keys(CLAIMS)),
    formula: fields.get("formula") ?? "",
  };
}

/**
 * @param {Address & { declared?: Input[] }} address with the inputs that its rules declare, where those are known
 * @returns {string}
 */
export function writeAddress(address) {
  const { rules, heaps, declared, inputs, misere, starts, played, to, lang } = address;
  const { method, judge, conjecture, claim, formula } = address;
  const fields = new URLSearchParams({ v: `${VERSION}`, rules });
  if (!declared?.length) fields.set("heaps", heaps);
  for (const [name, text] of Object.entries(inputs)) fields.set(INPUT + name, text);
  if (misere) fields.set("misere", "1");
  if (starts !== "you") fields.set("starts", starts);
  if (played.length > 0) fields.set("played", played.map(writeMove).join("_"));
  if (to) fields.set("to", to);
  if (lang !== "python") fields.set("lang", lang);
  if (method !== "auto") fields.set("method", method);
  if (judge) fields.set("judge", "1");
  if (conjecture) fields.set("conjecture", "1");
  if (claim !== "wins") fields.set("claim", claim);
  if (formula) fields.set("formula", formula);
  return `#${fields}`;
}

/**
 * `1-2.5` leaves 2 and 5 of heap 1, `1-3*2-0` leaves 3 of heap 1 and nothing of heap 2, and `4` is a program's fourth move.
 * After `~` stands a program's move in full.
 * @param {Played} move
 * @returns {string}
 */
export function writeMove(move) {
  if (typeof move === "string") return `~${move.replaceAll("_", "~")}`;
  return typeof move === "number" ? `${move}` : move.map(({ heap, to }) => `${heap}-${to.join(".") || 0}`).join("*");
}

/**
 * Whatever is not a move becomes one that the solver refuses.
 * @param {string} text
 * @returns {Played}
 */
function readMove(text) {
  if (text.startsWith("~")) return text.slice(1).replaceAll("~", "_");
  /** @type {(change: string) => Leaving} */
  const readChange = (change) => {
    const [, heap = "0", parts = "0"] = /^(\d{1,6})-([\d.]+)$/.exec(change) ?? [];
    return { heap: Number(heap), to: parts.split(".").filter((part) => part !== "0") };
  };
  return /^\d{1,6}$/.test(text) ? Number(text) : text.split("*").map(readChange);
}
