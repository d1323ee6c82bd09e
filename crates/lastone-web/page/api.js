// Asks the solver, which does all the parsing and all the game theory.
//
// Drawing the page asks every question that it needs, each time. An answer is kept under its question and under
// nothing else, so none can show for another game, and work that a drawing no longer asks for is cancelled.

import { state, update } from "./state.js";
import { send, UNREACHABLE } from "./transport.js";

/**
 * @typedef {{ heap: number, to: string[] }} Leaving
 * @typedef {Leaving[] | number | string} Played what a move leaves, or for a program its number, or else its words
 * @typedef {{ take: string, changes: (Leaving & { from: string })[], words: string }} Move
 * @typedef {{ start: number, end: number }} Stretch
 * @typedef {{ number?: number, in_full?: string, words: string, label: string, gain: ?string, again: boolean,
 *   touches: { row: number, places: Stretch, stones?: Stretch }[] }} Choice a move of a program
 * @typedef {{ name: string, kind: "piles" | "coins" | "signs", pieces: string[] }} BoardRow
 * @typedef {{ name: string, title: string, rules: string, description: string }} NamedGame
 * @typedef {{ name: string, title: string, description: string, source: string, text: string,
 *   inputs: Record<string, string> }} ShelfGame
 * @typedef {{ name: string, kind: string, is_given: boolean, has_start: boolean, label?: string,
 *   alphabet?: string }} Input
 * @typedef {{ status: string, formula: ?string, holds_for: ?string, scope: string, sentence: string,
 *   checked?: { cases: string }, names?: string[], first?: unknown[] }} Losing
 * @typedef {{ entry: string, equation: string[], answer: string, cost: string }} Recurrence
 * @typedef {{ places: number[], reads: string[], accepting: number[], states: { digits: number[], to: number }[][] }} Automaton
 * @typedef {{ status: string, order: string, checked_to: string, presentation: { relations: string[] }, losing: string[],
 *   values: string[] }} Quotient
 * @typedef {{ winner: ?string, is_cut: boolean, last: ?string, last_move: ?(Move | Choice), movers: number[],
 *   sides: ?string[], gains: ?string[], final_score: ?string, ending: ?string }} Turn
 * @typedef {Turn & { heaps: string[], move: ?Move, moves: Move[] }} HeapsTurn
 * @typedef {Turn & { board: { caption: ?string, rows: BoardRow[] }, move: ?Choice, moves: Choice[],
 *   mirrored: Choice[] }} ProgramTurn
 * @typedef {HeapsTurn | ProgramTurn} AnyTurn
 * @typedef {{ words: string, shown: ?string, at: ?number, reads: number[], known: [number, number],
 *   windows: [number, number][], lines: number[] }} WalkStep
 * @typedef {{ method: string, idea: string, cost: string, code: string[], steps: WalkStep[], rows: string[],
 *   columns: string[], axes: string, cells: { row: number, column: number, worth: string }[],
 *   calls: { label: string, worth: string, caller: ?number, asked: number, answered: ?number, is_recalled: boolean }[]
 *   }} Walk
 * @typedef {{ status: string, preperiod: string, period: string, saltus: string }} Pattern
 * @typedef {{ rules?: string, heaps?: string, inputs?: Record<string, string> }} Reading
 * @typedef {{ inputs: Record<string, string>, truth: string }} Counterexample
 * @typedef {{ unit: string, done: number, total: number }} Progress
 *
 * @typedef {object} Cause
 * @property {string} kind
 * @property {string} message
 * @property {?string} [help]
 * @property {?string} [field]
 * @property {?[number, number]} [span]
 * @property {?string} [shortage]
 * @property {?string} [advice] as much of `help` as needs no option that the page lacks
 * @property {Reading[]} [readings]
 *
 * @typedef {object} Question
 * @property {string} [rules]
 * @property {boolean} [misere]
 * @property {string} [heaps]
 * @property {Record<string, string>} [inputs]
 * @property {Played[]} [played]
 * @property {boolean} [moves_only]
 * @property {boolean} [in_full]
 * @property {number} [start]
 * @property {string} [to]
 * @property {string} [lang]
 * @property {string} [method]
 * @property {boolean} [judge]
 * @property {boolean} [conjecture]
 * @property {string} [claim]
 * @property {string} [formula]
 * @property {number} [width]
 * @property {Answers["explain"]} [explained]
 * @property {boolean} [partial]
 * @property {number} [timeout]
 *
 * @typedef {object} Answers
 * @property {{ games: NamedGame[] }} games
 * @property {{ shelf: ShelfGame[] }} shelf
 * @property {{ rules: string, convention: string, named: ?NamedGame, heap_count: ?number, is_program: boolean,
 *   has_gain: boolean, inputs: Input[], shelved: ?ShelfGame, warnings: string[] }} read
 * @property {{ winner: string, grundy: ?string, words: ?string, reason: string, groups?: { heaps: string[] }[],
 *   warnings: string[], lead?: ?string, line_words?: string[], shown: ?string, status: string,
 *   is_over: boolean, sentence?: string, checked?: { cases: string }, state?: Record<string, unknown>,
 *   move?: ?{ words?: string } }} solve
 * @property {AnyTurn} play
 * @property {{ status: string, grundy: ?Pattern, outcome: ?Pattern, theorem: ?string, statement: string,
 *   checked_to: ?string, strategy: ?string, proof: ?string, stopped: ?string, losing: ?Losing,
 *   automaton: ?Automaton, left_automaton: ?Automaton, quotient: ?Quotient, values: ?string[],
 *   obstacle?: ?{ sentence: string }, recurrence?: ?Recurrence }} explain
 * @property {{ outcomes: string, grundy: ?string[], leads?: string[] }} table
 * @property {{ outcomes: string[] }} pairs
 * @property {{ starts: string[], start: number, note: ?string, key: string, walks: Walk[] }} steps
 * @property {{ svg: string, caption: string, partial: boolean }} plot
 * @property {{ code: string, status: string, warning: ?string }} code
 * @property {{ verdict: string, sentence: string, counterexample?: ?Counterexample }} check
 *
 * @callback Send the one interface of both transports. It rejects where the solver cannot be reached.
 * @param {string} route
 * @param {Question} question
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<{ error?: Cause }>}
 */

/**
 * A question has an answer, or a cause for having none, or is still at work.
 * @template Answer
 * @typedef {{ answer?: Answer, cause?: Cause, progress?: Progress, stop?: () => void, retry?: () => void }} Asked
 */

/** How many answers are kept for a return to their question. */
const KEPT = 60;
/** Milliseconds between attempts to reach the solver. */
const RETRY = 1000;

/** @type {Map<string, Asked<unknown> & { controller: AbortController }>} */
const questions = new Map();
/** @type {Map<string, number>} */
const timers = new Map();
/** @type {Set<string>} */
const wanted = new Set();

/**
 * @template {keyof Answers} Route
 * @param {Route} route
 * @param {Question} question
 * @returns {Asked<Answers[Route]>}
 */
export function ask(route, question) {
  const key = JSON.stringify([route, question]);
  wanted.add(key);
  if (!questions.has(key) && !state.isTyping) start(key, route, question);
  return /** @type {Asked<Answers[Route]>} */ (questions.get(key) ?? {});
}

/**
 * The answer that a question already has, which is kept for as long as this is asked.
 * @template {keyof Answers} Route
 * @param {Route} route
 * @param {Question} question
 * @returns {Answers[Route] | undefined}
 */
export function recall(route, question) {
  return questions.get(JSON.stringify([route, question]))?.answer ? ask(route, question).answer : undefined;
}

/**
 * @param {string} key
 * @param {string} route
 * @param {Question} question
 * @returns {void}
 */
function start(key, route, question) {
  const controller = new AbortController();
  /** @type {(news: Asked<unknown>) => void} */
  const tell = (news) => {
    if (controller.signal.aborted) return;
    questions.set(key, { ...news, controller });
    update({});
  };
  const retry = () => {
    questions.delete(key);
    update({});
  };
  const stop = () => {
    tell({ cause: { kind: "interrupted", message: "stopped" }, retry });
    controller.abort();
  };
  /** @type {() => Promise<void>} */
  const attempt = () =>
    send(route, question, controller.signal, (progress) => tell({ progress, stop })).then(
      (body) => tell(body.error ? { cause: body.error } : { answer: body }),
      () => {
        tell({ cause: { kind: "unreachable", message: UNREACHABLE, help: "the page goes on once it is back" } });
        setTimeout(() => controller.signal.aborted || attempt(), RETRY);
      },
    );
  questions.set(key, { stop, controller });
  attempt();
}

/**
 * Does `action` after a delay, if every drawing until then asks for it under the same `key`.
 * @param {string} key
 * @param {number} milliseconds
 * @param {() => void} action
 * @returns {void}
 */
export function later(key, milliseconds, action) {
  wanted.add(key);
  if (!timers.has(key)) timers.set(key, setTimeout(action, milliseconds));
}

/**
 * Cancels what the drawing that has just ended did not ask for.
 * @returns {void}
 */
export function dropUnwanted() {
  for (const [key, { answer, controller }] of questions) {
    if (wanted.has(key) || (answer && questions.size <= KEPT)) continue;
    controller.abort();
    questions.delete(key);
  }
  for (const [key, timer] of timers) {
    if (wanted.has(key)) continue;
    clearTimeout(timer);
    timers.delete(key);
  }
  wanted.clear();
}
