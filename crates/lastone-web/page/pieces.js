// The board of a program. The solver says which pieces there are, and which of them each move touches.

/** @import { BoardRow, Choice, ProgramTurn } from "./api.js" */
/** @import { Subject } from "./cards.js" */
/** @import { Child, View } from "./dom.js" */
/** @import { Status } from "./match.js" */
import { Board } from "./board.js";
import { button, h, roam } from "./dom.js";
import {
  inWords,
  isIdle,
  KEYS,
  make,
  player,
  pointedMove,
  sharedButtons,
  statusLine,
  totalsOf,
  typedMove,
} from "./match.js";
import { state, update } from "./state.js";
import { brief, prose } from "./words.js";

/** @typedef {{ row: number, place: number, stone?: number }} Spot a coin, a sign, a pile, or one stone of a pile */

/** A longer row shows only its ends. */
const [LONGEST_ROW, EACH_END] = [48, 16];
/** More piles than this show as numbers. */
const MOST_PILES = 10;
/** A longer list of moves is folded. */
const FEW_MOVES = 8;
const NOUNS = { piles: "pile", coins: "coin", signs: "sign" };

/** @type {(range: { start: number, end: number }, at: number) => boolean} */
const holds = ({ start, end }, at) => start <= at && at < end;

/** @type {(move: Choice, spot: Spot) => boolean} */
const touches = (move, { row, place, stone }) =>
  move.touches.some(
    (touch) =>
      touch.row === row &&
      holds(touch.places, place) &&
      (stone === undefined || !touch.stones || holds(touch.stones, stone)),
  );

/** @type {(move: Choice) => number} how much a move touches, where a whole pile counts as more than any of its stones */
const extent = (move) =>
  move.touches.reduce(
    (sum, { places, stones }) => sum + (stones ? stones.end - stones.start : (places.end - places.start) * 2 ** 16),
    0,
  );

/**
 * The moves that touch all `spots`, the smallest first.
 * @param {ProgramTurn} turn
 * @param {Spot[]} spots
 * @returns {Choice[]}
 */
function touching(turn, spots) {
  const all = [...turn.moves, ...turn.mirrored];
  return all.filter((move) => spots.every((spot) => touches(move, spot))).sort((a, b) => extent(a) - extent(b));
}

/**
 * What is picked after a click on `clicked`. It narrows the moves if it can, and otherwise starts anew.
 * @param {ProgramTurn} turn
 * @param {Spot[]} spots
 * @param {Spot} clicked
 * @returns {Spot[]}
 */
function afterClick(turn, spots, clicked) {
  const spot = standIn(turn, clicked);
  const others = spots.filter((other) => JSON.stringify(other) !== JSON.stringify(spot));
  if (others.length < spots.length) return others;
  const [[together], [alone]] = [touching(turn, [...spots, spot]), touching(turn, [spot])];
  return together && alone && extent(together) <= extent(alone) ? [...spots, spot] : [spot];
}

/**
 * Taking one of several equal neighbours is one move, so a piece that no move touches stands for the nearest that one does.
 * @param {ProgramTurn} turn
 * @param {Spot} spot
 * @returns {Spot}
 */
function standIn(turn, spot) {
  const { kind, pieces = [] } = turn.board.rows[spot.row] ?? {};
  const equals = [spot];
  for (const way of kind === "piles" ? [] : [-1, 1]) {
    for (let far = 1; far < LONGEST_ROW && pieces[spot.place + way * far] === pieces[spot.place]; far++) {
      equals.push({ row: spot.row, place: spot.place + way * far });
    }
  }
  equals.sort((a, b) => Math.abs(a.place - spot.place) - Math.abs(b.place - spot.place));
  return equals.find((equal) => touching(turn, [equal]).length > 0) ?? spot;
}

/**
 * @param {Subject} subject
 * @param {ProgramTurn} turn
 * @returns {Child[]}
 */
export function onState(subject, turn) {
  const { spots = [] } = state.hand;
  const offered = spots.length > 0 ? touching(turn, spots) : turn.moves;
  const picked = spots.length > 0 ? offered[0] : undefined;
  const chosen = pointedMove(subject, turn) ?? picked;
  const take = () => chosen && make(chosen);
  const hasPieces = turn.moves.some((move) => move.touches.length > 0);
  const hasRuns =
    turn.board.rows[0]?.kind === "signs" && subject.read.answer?.inputs.some(({ kind }) => kind === "heaps");
  /** @type {Status} */
  const remark = picked
    ? [offered.length > 1 ? `The first of ${offered.length} moves there:` : "Picked:", inWords(picked)]
    : [`✗ No ${turn.is_cut ? "listed " : ""}move touches that.`, "Click another piece, or a move below."];
  const instructions = hasPieces ? "Click a piece and then Move, or click a move." : "Click a move.";
  return [
    h(
      "div",
      { class: "buttons" },
      button("Move", take, { id: "take", class: "primary", disabled: isIdle(turn) || !chosen }),
      sharedButtons(turn),
    ),
    statusLine(subject, turn, instructions, spots.length > 0 ? remark : undefined),
    turn.gains && totals(turn),
    drawBoard(turn, chosen, hasPieces, take),
    hasRuns && prose("Each run is a heap, so any gap between runs is drawn as one sign.", "aside"),
    hasPieces && prose(KEYS, "aside keys"),
    choices(turn, offered.length > 0 ? offered : turn.moves, chosen),
    ...typedMove(turn),
  ];
}

/**
 * @param {ProgramTurn} turn
 * @returns {View}
 */
function totals(turn) {
  const [first, second] = totalsOf(turn);
  const leader = player(Number(second > first));
  const lead = brief(`${first > second ? first - second : second - first}`);
  return h(
    "p",
    { id: "totals" },
    [first, second].map((total, side) => h("span", {}, `${player(side)} `, h("b", {}, brief(`${total}`)))),
    first !== second && h("small", {}, `${leader} ${leader === "You" ? "lead" : "leads"} by ${lead}`),
  );
}

/**
 * @param {ProgramTurn} turn
 * @param {Choice[]} offered
 * @param {Choice | undefined} chosen
 * @returns {View}
 */
function choices(turn, offered, chosen) {
  const isFolded = offered.length > FEW_MOVES + 1 && !state.hand.showsAll;
  /** @type {(move: Choice, place: number) => View} */
  const choice = (move, place) => {
    const notes = [move.gain && move.gain !== "0" && `gains ${brief(move.gain)}`, move.again && "move again"].filter(
      Boolean,
    );
    const properties = {
      type: "button",
      class: place === 0 && "home",
      "aria-current": move.words === chosen?.words,
      disabled: isIdle(turn),
      // The second click of a double click would meet the other player's move in the same place.
      onclick: (/** @type {MouseEvent} */ { detail }) => void (detail < 2 && make(move)),
    };
    return h("button", properties, brief(move.label), notes.length > 0 && h("small", {}, ` ${notes.join(", ")}`));
  };
  const unfold = () => update({ hand: { ...state.hand, showsAll: true } });
  return h(
    "div",
    {
      class: `buttons choices roam${state.hand.showsAll ? " unfolded" : ""}`,
      role: "group",
      "aria-label": "Moves",
      onkeydown: roam,
    },
    (isFolded ? offered.slice(0, FEW_MOVES) : offered).map(choice),
    isFolded && button(`${(offered.length - FEW_MOVES).toLocaleString("en")} more…`, unfold, { class: "link" }),
  );
}

/**
 * @param {ProgramTurn} turn
 * @param {Choice | undefined} chosen
 * @param {boolean} hasPieces whether any can be moved
 * @param {() => void} take
 * @returns {View}
 */
function drawBoard(turn, chosen, hasPieces, take) {
  const { caption, rows } = turn.board;
  const [first] = turn.moves.flatMap((move) => move.touches);
  /** @type {(spot: Spot, className: string, words: string, text?: string) => View} */
  const piece = (spot, className, words, text = "") => {
    const isHome =
      spot.row === first?.row &&
      spot.place === first.places.start &&
      (spot.stone ?? 0) === (first.stones?.start ?? spot.stone ?? 0);
    return button(text, () => update({ hand: { picked: [], spots: afterClick(turn, state.hand.spots ?? [], spot) } }), {
      class: `piece ${className}${isHome ? " home" : ""}`,
      "aria-label": words,
      "aria-pressed": chosen !== undefined && touches(chosen, spot),
    });
  };
  /** @type {(event: KeyboardEvent) => void} */
  const onkeydown = (event) => {
    if (event.key !== "Enter" || !chosen) return roam(event);
    event.preventDefault();
    take();
  };
  const stones = rows.filter(({ kind }) => kind === "piles").flatMap(({ pieces }) => pieces);
  const showsStones = stones.length <= MOST_PILES && Board.holds(stones);
  // Rows that are made of one list would all bear its name.
  const hasNames = new Set(rows.map(({ name }) => name)).size > 1;
  const isCrowded = showsStones && stones.reduce((sum, size) => sum + Number(size), 0) > 40;
  const properties = {
    id: "board",
    class: `roam program${isCrowded ? " crowded" : ""}`,
    "aria-label": `The position. ${KEYS}`,
  };
  return h(
    "fieldset",
    { ...properties, disabled: isIdle(turn) || !hasPieces, onkeydown },
    caption && h("p", { class: "caption" }, brief(caption)),
    rows.flatMap((row, at) =>
      row.kind === "piles" && showsStones ? piles(row, at, piece) : [line(row, at, piece, hasNames)],
    ),
  );
}

/** @typedef {(spot: Spot, className: string, words: string, text?: string) => View} DrawPiece */

/**
 * Each pile as its stones.
 * @param {BoardRow} drawn
 * @param {number} row
 * @param {DrawPiece} piece
 * @returns {View[]}
 */
function piles({ name, pieces }, row, piece) {
  return pieces.map((size, place) => {
    const title = pieces.length > 1 ? `Pile ${place + 1}` : name.replaceAll("_", " ");
    const stones = Array.from({ length: Number(size) }, (_, stone) =>
      piece({ row, place, stone }, "stone", `stone ${stone + 1} of ${pieces.length > 1 ? `pile ${place + 1}` : name}`),
    );
    const label = h("div", { class: "label" }, h("span", { class: "name" }, title), h("b", {}, size));
    return h("div", { class: "heap" }, label, h("div", { class: "pieces" }, stones));
  });
}

/**
 * A row of pieces with their values on them.
 * @param {BoardRow} drawn
 * @param {number} row
 * @param {DrawPiece} piece
 * @param {boolean} isNamed
 * @returns {View}
 */
function line({ name, kind, pieces }, row, piece, isNamed) {
  const noun = NOUNS[kind];
  /** @type {(start: number, end: number) => View[]} */
  const stretch = (start, end) =>
    pieces.slice(start, end).map((text, offset) => {
      const place = start + offset;
      return piece({ row, place }, `valued ${noun}`, `${noun} ${place + 1} of ${name}: ${text}`, brief(text));
    });
  const count = pieces.length;
  const fold = h("span", { class: "fold" }, `… ${(count - 2 * EACH_END).toLocaleString("en")} more …`);
  const shown =
    count > LONGEST_ROW ? [...stretch(0, EACH_END), fold, ...stretch(count - EACH_END, count)] : stretch(0, count);
  return h(
    "div",
    { class: kind === "signs" ? "line in-line" : "line" },
    isNamed && h("span", { class: "name" }, name),
    h("div", { class: "pieces scrolls" }, count > 0 ? shown : h("span", { class: "fold" }, "Empty")),
  );
}
