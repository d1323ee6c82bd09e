// What the game on heaps and the game of a program share: who moves, the buttons, the typed move and the status line.

/** @import { AnyTurn, Choice, Move, Played, ProgramTurn } from "./api.js" */
/** @import { Subject, Tried } from "./cards.js" */
/** @import { Child, View } from "./dom.js" */
import { writeAddress } from "./address.js";
import { later } from "./api.js";
import { attempt } from "./cards.js";
import { button, h, withValue } from "./dom.js";
import { state, update } from "./state.js";
import { brief, phrase, prose, sentence } from "./words.js";

/** @typedef {[string, string]} Status a headline, and the rest */

/** Milliseconds for which the computer points at its move before it makes it. */
const POINTING = 700;
const COMPUTER = "The computer";
export const KEYS = "Keys: the arrows move between the pieces, Space picks, and Enter makes the move.";

/**
 * Two people need no solver but for a hint, so they can play what it cannot decide.
 * @param {Subject} subject
 * @param {Played[]} played
 * @param {boolean} [movesOnly]
 * @returns {Tried<AnyTurn>}
 */
export function askTurn(subject, played, movesOnly = state.starts === "people") {
  return attempt(subject, "play", subject.start, () => ({ played, in_full: true, moves_only: movesOnly }));
}

/**
 * @param {Played[]} played
 * @param {Partial<typeof state>} [more]
 * @returns {void}
 */
function goTo(played, more = {}) {
  const focused = document.querySelector("#play :focus");
  const wantsFocus = state.wantsFocus || (focused !== null && (focused.closest(".typed") ? "typed" : "board"));
  update({ played, wantsFocus, ...more });
}

/**
 * Starts a new game, from which Undo returns to the one in progress.
 * @param {string} [starts]
 * @returns {void}
 */
export function restart(starts = state.starts) {
  const abandoned = state.played.length > 0 ? { played: state.played, starts: state.starts } : state.abandoned;
  goTo([], { starts, abandoned });
}

/**
 * @param {Move | Choice} move
 * @returns {void}
 */
export function make(move) {
  const played = "changes" in move ? move.changes.map(({ heap, to }) => ({ heap, to })) : (move.number ?? move.in_full);
  goTo([...state.played, played ?? ""]);
}

/**
 * @param {number} side 0 for the player who starts, and 1 for the other
 * @returns {string}
 */
export function player(side) {
  if (state.starts === "people") return `Player ${side + 1}`;
  return (side === 0) === (state.starts === "you") ? "You" : COMPUTER;
}

/** @type {(turn: AnyTurn) => number} */
const sideToMove = ({ movers }) => movers.at(-1) ?? 0;
/** @type {(turn: AnyTurn, side: number) => string} */
const playingAs = ({ sides }, side) => (sides ? `${player(side)} (${sides[side]})` : player(side));
/** @type {(turn: AnyTurn) => boolean} */
export const isIdle = (turn) => turn.moves.length === 0 || player(sideToMove(turn)) === COMPUTER;

/**
 * The move to point at: the one that the computer is about to make, or a hint.
 * @template {AnyTurn} Kind
 * @param {Subject} subject
 * @param {Kind} turn
 * @returns {NonNullable<Kind["move"]> | undefined}
 */
export function pointedMove(subject, turn) {
  if (state.hand.hasHint) return askTurn(subject, state.played, false).answer?.move ?? undefined;
  if (player(sideToMove(turn)) !== COMPUTER) return undefined;
  const reply = turn.move ?? turn.moves[Math.floor(state.chance * turn.moves.length)];
  if (reply) later(`reply ${writeAddress(state)}`, POINTING, () => make(reply));
  return reply;
}

/**
 * @param {AnyTurn} turn
 * @returns {View[]}
 */
export function sharedButtons(turn) {
  const { played, abandoned } = state;
  const lastOwn = turn.movers
    .slice(0, -1)
    .map((side) => player(side) !== COMPUTER)
    .lastIndexOf(true);
  const undo = () =>
    lastOwn < 0 && abandoned ? goTo([], { ...abandoned, abandoned: undefined }) : goTo(played.slice(0, lastOwn));
  return [
    button("Hint", () => update({ hand: { picked: [], hasHint: true } }), { id: "hint", disabled: isIdle(turn) }),
    button("Undo", undo, { id: "undo", disabled: lastOwn < 0 && !abandoned }),
    button("Restart", () => restart(), { id: "restart", disabled: played.length === 0 }),
  ];
}

/**
 * The field for a move in words, and a word on the moves that no list has.
 * @param {AnyTurn} turn
 * @returns {Child[]}
 */
export function typedMove(turn) {
  const { typed = "" } = state.hand;
  const [first] = turn.moves;
  const example = first && brief("label" in first ? first.label : first.words.replace(/, leaving \S+$/, ""));
  const send = () => typed.trim() && update({ hand: { picked: [], typed, attempt: typed.trim() } });
  const field = h("input", {
    id: "typed",
    "aria-label": "Type a move",
    placeholder: example ? `Or type: ${example}` : "",
    autocomplete: "off",
    autocapitalize: "off",
    disabled: isIdle(turn),
    value: typed,
    oninput: withValue((text) => update({ hand: { picked: [], typed: text } })),
    onkeydown: (/** @type {KeyboardEvent} */ { key }) => void (key === "Enter" && send()),
  });
  const listed = turn.moves.length === 1 ? "move is" : `${turn.moves.length.toLocaleString("en")} moves are`;
  return [
    turn.is_cut && prose(`Only the first ${listed} listed. Type any other.`, "aside cut"),
    h("div", { class: "typed" }, field, button("Play", send, { disabled: isIdle(turn) })),
  ];
}

/**
 * The line that says how the game stands. At the end it takes the focus, where no key can start anything.
 * @param {Subject} subject
 * @param {AnyTurn} turn
 * @param {string} instructions
 * @param {Status} [remark] about what is picked
 * @returns {View}
 */
export function statusLine(subject, turn, instructions, remark) {
  const [headline, rest] = remark ?? objection(subject) ?? hint(subject, turn) ?? news(turn, instructions);
  const properties = { id: "status", role: "status", tabindex: -1, class: turn.moves.length === 0 && "over" };
  return h("p", properties, h("b", {}, headline), " ", phrase(rest));
}

/**
 * Why the move that was attempted is none. If it is one, it is made.
 * @param {Subject} subject
 * @returns {Status | undefined}
 */
function objection(subject) {
  if (!state.hand.attempt) return undefined;
  const { answer, cause } = askTurn(subject, [...state.played, state.hand.attempt], true);
  const legal = answer?.last_move;
  if (legal) later(`attempt ${writeAddress(state)}`, 0, () => make(legal));
  return cause && [`✗ ${sentence(cause.message).replaceAll("`", "")}`, cause.help ? sentence(cause.help) : ""];
}

/**
 * @param {Subject} subject
 * @param {AnyTurn} turn
 * @returns {Status | undefined}
 */
function hint(subject, turn) {
  if (!state.hand.hasHint) return undefined;
  const { answer, cause } = askTurn(subject, state.played, false);
  if (cause) return ["There is no hint.", sentence(cause.message)];
  if (!answer) return ["Looking for a move…", ""];
  if (!answer.move) return ["No move wins.", "Against best play this position is lost."];
  const headline = answer.winner === "first" ? "A winning move:" : "A move that holds the tie:";
  return [turn.gains ? "The best move:" : headline, inWords(answer.move)];
}

/**
 * A move as a sentence. One that starts with a variable keeps its case.
 * @param {Move | Choice} move
 * @returns {string}
 */
export function inWords({ words }) {
  return /^\w+(\[.*?\])? [-+]?=/.test(words) ? brief(`${words}.`) : sentence(words);
}

/**
 * The scores of the player who started and of the other.
 * @param {Pick<ProgramTurn, "gains" | "movers" | "final_score">} turn
 * @returns {[bigint, bigint]}
 */
export function totalsOf({ gains, movers, final_score }) {
  /** @type {(side: number) => bigint} */
  const gained = (side) =>
    (gains ?? []).reduce((sum, gain, at) => (movers[at] === side ? sum + BigInt(gain) : sum), 0n);
  const atTheEnd = BigInt(final_score ?? 0);
  return [gained(0) + (movers.at(-1) === 0 ? atTheEnd : -atTheEnd), gained(1)];
}

/**
 * @param {AnyTurn} turn
 * @param {string} instructions
 * @returns {Status}
 */
function news(turn, instructions) {
  const side = sideToMove(turn);
  const latest = turn.last ? brief(`${player(turn.movers.at(-2) ?? 0)}: ${turn.last}.`) : "";
  if (turn.moves.length === 0) {
    const end = turn.ending ? `That ends it by \`${turn.ending}\`.` : "No move is left.";
    return [outcome(turn), `${latest} ${end}`];
  }
  if (player(side) === COMPUTER) return [`${playingAs(turn, side)} moves.`, latest];
  const yours = turn.sides ? `Your move (${turn.sides[side]}).` : "Your move.";
  return [player(side) === "You" ? yours : `${playingAs(turn, side)} to move.`, latest || instructions];
}

/**
 * @param {AnyTurn} turn in which the game is over
 * @returns {string}
 */
function outcome(turn) {
  const [first, second] = totalsOf(turn);
  if (turn.gains ? first === second : turn.winner === "tie") return "It is a tie.";
  const byRules = turn.winner === "first" ? sideToMove(turn) : 1 - sideToMove(turn);
  const side = turn.gains ? Number(second > first) : byRules;
  return `${playingAs(turn, side)} ${player(side) === "You" ? "win!" : "wins."}`;
}
