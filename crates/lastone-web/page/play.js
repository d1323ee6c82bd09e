// A game against the computer or between two people. The solver replays the moves so far, which the state holds.

/** @import { AnyTurn, Cause, HeapsTurn, Move } from "./api.js" */
/** @import { Piece } from "./board.js" */
/** @import { Subject } from "./cards.js" */
/** @import { Child, View } from "./dom.js" */
/** @import { Status } from "./match.js" */
import { Board } from "./board.js";
import { card, result } from "./cards.js";
import { button, h, option, roam, withValue } from "./dom.js";
import { late } from "./late.js";
import { askTurn, isIdle, KEYS, make, pointedMove, restart, sharedButtons, statusLine, typedMove } from "./match.js";
import { state, update } from "./state.js";
import { brief, prose, sizesOf } from "./words.js";

/**
 * @param {Subject} subject
 * @returns {View}
 */
export function playCard(subject) {
  const starts = h(
    "select",
    { id: "starts", "aria-label": "Who plays", value: state.starts, onchange: withValue(restart) },
    option("you", "You start"),
    option("computer", "The computer starts"),
    option("people", "Two people"),
  );
  const asked = askTurn(subject, state.played);
  const isProgram = subject.read.answer?.is_program;
  const pieces = isProgram ? late("pieces") : undefined;
  /** @type {(turn: AnyTurn) => Child[]} */
  const match = (turn) => ("heaps" in turn ? onHeaps(subject, turn) : (pieces?.onState(subject, turn) ?? []));
  /** @type {(cause: Cause) => Child[]} */
  const waysOut = ({ kind }) => [
    state.played.length > 0 && button("Restart", () => restart()),
    kind === "undecided" && state.starts !== "people" && button("Play as two people", () => restart("people")),
  ];
  return card("play", "Play it", starts, result("play", isProgram && !pieces ? {} : asked, match, waysOut));
}

/**
 * Once it is a person's turn again, returns the keyboard to the game that it was in.
 * @returns {void}
 */
export function restoreFocus() {
  const places = ["#status.over", state.wantsFocus === "board" && ":is(.home, #moves.alone):enabled", "#typed:enabled"];
  const target = places
    .map((place) => place && document.querySelector(`#play[aria-busy="false"] ${place}`))
    .find(Boolean);
  if (!state.wantsFocus || !(target instanceof HTMLElement)) return;
  const isElsewhere = document.activeElement !== document.body && !document.querySelector("#play :focus");
  if (!isElsewhere) target.focus({ preventScroll: true });
  update({ wantsFocus: false });
}

// While the game has nothing to hold the focus, Space would scroll the page.
addEventListener("keydown", (event) => {
  const focused = document.activeElement;
  const isAdrift = state.wantsFocus && (focused === document.body || focused?.matches("#play :disabled"));
  if (event.key === " " && (isAdrift || focused?.id === "status")) event.preventDefault();
});

/**
 * @param {Subject} subject
 * @param {HeapsTurn} turn
 * @returns {Child[]}
 */
function onHeaps(subject, turn) {
  const board = Board.holds(turn.heaps) ? new Board(turn.heaps, turn.moves) : undefined;
  const chosen = pointedMove(subject, turn) ?? state.hand.chosen;
  const picked = chosen && board ? board.piecesOf(chosen) : state.hand.picked;
  const { changes, move, isApart } = board?.read(picked) ?? {};
  const noun = /\b(coin|pin)/.exec(subject.read.answer?.named?.description ?? "")?.[0] ?? "stone";
  const take = () => {
    const legal = chosen ?? (isApart ? undefined : move);
    if (legal) make(legal);
    else update({ hand: isApart ? { picked, isApart } : { picked, attempt: changes } });
  };

  const taken = picked.filter(({ isGap }) => !isGap).length;
  const verb = (chosen ?? move)?.take === "0" ? "Move" : "Take";
  const label = taken > 0 ? `${verb} ${taken}` : picked.length > 0 || board?.onlySplits ? "Split" : "Take";
  const disabled = isIdle(turn) || (!chosen && picked.length === 0);
  const instructions = board?.instructions(noun) ?? "Choose a move from the list, or type it.";
  /** @type {Status} */
  const apart = [`✗ Those ${noun}s are not neighbours.`, `Take ${noun}s that stand side by side.`];
  return [
    // The buttons come first, so that they stay where they are whatever the board does.
    h(
      "div",
      { class: "buttons" },
      button(board ? label : "Move", take, { id: "take", class: "primary", disabled }),
      sharedButtons(turn),
      moveList(turn, chosen, { disabled: isIdle(turn), class: !board && "alone" }),
    ),
    statusLine(subject, turn, instructions, state.hand.isApart ? apart : undefined),
    board ? drawBoard(board, picked, noun, isIdle(turn), take) : withoutBoard(turn.heaps),
    board && prose(KEYS, "aside keys"),
    ...typedMove(turn),
  ];
}

/**
 * @param {HeapsTurn} turn
 * @param {Move | undefined} chosen
 * @param {import("./dom.js").Properties} properties
 * @returns {View}
 */
function moveList({ moves, is_cut }, chosen, properties) {
  const place = moves.findIndex(({ words }) => words === chosen?.words);
  const onchange = withValue((value) => update({ hand: { picked: [], chosen: moves[Number(value)] } }));
  return h(
    "select",
    { ...properties, id: "moves", "aria-label": "Pick a move from the list", value: `${place}`, onchange },
    option("-1", is_cut ? "First moves" : "All moves"),
    moves.map(({ words }, at) => option(`${at}`, brief(words))),
  );
}

/**
 * @param {Board} board
 * @param {Piece[]} picked
 * @param {string} noun
 * @param {boolean} disabled
 * @param {() => void} take
 * @returns {View}
 */
function drawBoard(board, picked, noun, disabled, take) {
  const showsEmpty = !state.played.flat().some((change) => typeof change === "object" && change.to.length > 1);
  /** @type {(piece: Piece) => void} */
  const pick = (piece) => update({ hand: { picked: board.click(picked, piece) } });
  /** @type {(event: KeyboardEvent) => void} */
  const onkeydown = (event) => {
    if (event.key !== "Enter" || picked.length === 0) return roam(event);
    event.preventDefault();
    take();
  };
  const kind = board.takesAnywhere || board.hasGaps ? "in-line" : "from-end";
  const crowded = board.heaps.reduce((total, size) => total + size, 0) > 40 ? " crowded" : "";
  const properties = { id: "board", class: `roam ${kind}${crowded}`, "aria-label": `The heaps. ${KEYS}` };
  return h("fieldset", { ...properties, disabled, onkeydown }, board.draw(picked, { noun, showsEmpty }, pick));
}

/**
 * @param {string[]} heaps
 * @returns {View}
 */
function withoutBoard(heaps) {
  const why = prose(`The board holds up to ${Board.MOST_STONES} stones, so these heaps are shown as numbers.`, "aside");
  return h("div", { id: "position" }, prose(sizesOf(heaps), "lead"), why);
}
