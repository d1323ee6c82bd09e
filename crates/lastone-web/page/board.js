// The heaps as stones to click. What can be picked follows from the legal moves, so no rules are known here.

/** @import { Leaving, Move } from "./api.js" */
/** @import { View } from "./dom.js" */
import { writeMove } from "./address.js";
import { h } from "./dom.js";

/** @typedef {{ row: number, place: number, isGap: boolean }} Piece a stone, or the gap after it */

/** @type {(parts: (string | number)[]) => number} */
const sum = (parts) => parts.map(Number).reduce((total, part) => total + part, 0);

/** @type {(row: number, from: number, end: number) => Piece[]} */
const stones = (row, from, end) =>
  Array.from({ length: end - from }, (_, index) => ({ row, place: from + index, isGap: false }));

/** @type {(pieces: Piece[], row: number, place: number, isGap?: boolean) => boolean} */
const has = (pieces, row, place, isGap = false) =>
  pieces.some((piece) => piece.row === row && piece.place === place && piece.isGap === isGap);

export class Board {
  static MOST_STONES = 200;

  /**
   * @param {string[]} heaps
   * @returns {boolean}
   */
  static holds(heaps) {
    return sum(heaps) <= Board.MOST_STONES && heaps.length <= Board.MOST_STONES;
  }

  /**
   * @param {string[]} heaps
   * @param {Move[]} moves
   */
  constructor(heaps, moves) {
    const splits = moves.filter(({ changes }) => changes.some(({ to }) => to.length > 1));
    this.heaps = heaps.map(Number);
    this.moves = moves;
    /** Whether stones may come from the middle of a row, and not only from its end. */
    this.takesAnywhere = splits.some(({ take }) => take !== "0");
    this.hasGaps = splits.some(({ take }) => take === "0");
    this.splitsInThree = splits.some(({ changes }) => changes.some(({ to }) => to.length > 2));
    this.onlySplits = this.hasGaps && moves.every(({ take }) => take === "0");
    this.takesFromSeveral = moves.some(({ changes }) => changes.filter((c) => sum(c.to) < Number(c.from)).length > 1);
  }

  /**
   * What is picked after a click on `piece`.
   * @param {Piece[]} picked
   * @param {Piece} piece
   * @returns {Piece[]}
   */
  click(picked, { row, place, isGap }) {
    const size = this.heaps[row] ?? 0;
    const mates = picked.filter((other) => other.row === row && other.isGap === isGap && other.place !== place);
    const toggled = has(picked, row, place, isGap) ? [] : [{ row, place, isGap }];
    if (isGap) return [...(this.splitsInThree ? mates : []), ...toggled];
    // Where nothing can be taken, a click on a stone splits the heap after it.
    if (this.onlySplits)
      return size < 2 ? [] : this.click(picked, { row, place: Math.min(place, size - 2), isGap: true });
    const elsewhere = picked.filter((other) => other.row !== row && !other.isGap && this.takesFromSeveral);
    if (this.takesAnywhere) return [...elsewhere, ...mates, ...toggled];
    const undoes = has(picked, row, place) && !has(picked, row, place - 1);
    return [...elsewhere, ...(undoes ? [] : stones(row, place, size))];
  }

  /**
   * The pieces that a move picks.
   * @param {Move} move
   * @returns {Piece[]}
   */
  piecesOf({ changes }) {
    return changes.flatMap(({ heap, from, to }) => {
      const [row, first, taken] = [heap - 1, Number(to[0] ?? 0), Math.max(Number(from) - sum(to), 0)];
      const ends = to.slice(0, -1).map((_, index) => sum(to.slice(0, index + 1)) + taken);
      const gaps = ends.slice(taken ? 1 : 0).map((end) => ({ row, place: end - 1, isGap: true }));
      return [...stones(row, first, first + taken), ...gaps];
    });
  }

  /**
   * What the pieces leave, and the legal move that this is, if one is listed.
   * @param {Piece[]} picked
   * @returns {{ changes: Leaving[], move: Move | undefined, isApart: boolean }}
   */
  read(picked) {
    const rows = [...new Set(picked.map(({ row }) => row))].sort((a, b) => a - b);
    const changes = rows.map((row) => ({ heap: row + 1, to: this.partsLeft(picked, row) }));
    // Stones that a move adds to a heap cannot be picked, so they do not have to be.
    const visible = (/** @type {Move} */ move) => move.changes.filter(({ from, to }) => sum(to) <= Number(from));
    const move = this.moves.find((legal) => writeMove(visible(legal)) === writeMove(changes));
    // The sizes that are left do not show a gap between the stones that were taken from an end and from the middle.
    const firsts = picked.filter(({ row, place, isGap }) => !isGap && !has(picked, row, place - 1));
    const isApart = changes.some(
      ({ heap, to }) =>
        firsts.filter(({ row }) => row === heap - 1).length > Math.max(1, this.splitsInThree ? to.length - 1 : 1),
    );
    return { changes, move, isApart };
  }

  /**
   * The runs of stones that stay, smallest first.
   * @param {Piece[]} picked
   * @param {number} row
   * @returns {string[]}
   */
  partsLeft(picked, row) {
    const picture = stones(row, 0, this.heaps[row] ?? 0).map(
      ({ place }) => (has(picked, row, place) ? " " : "o") + (has(picked, row, place, true) ? " " : ""),
    );
    const runs = picture.join("").match(/o+/g) ?? [];
    return runs
      .map((run) => run.length)
      .sort((a, b) => a - b)
      .map(String);
  }

  /**
   * @param {Piece[]} picked
   * @param {{ noun: string, showsEmpty: boolean }} look
   * @param {(piece: Piece) => void} onClick
   * @returns {View[]}
   */
  draw(picked, { noun, showsEmpty }, onClick) {
    const homeRow = this.heaps.findIndex((size) => size > 0);
    /** @type {(piece: Piece, className: string, words: string) => View} */
    const target = ({ row, place, isGap }, className, words) =>
      h("button", {
        type: "button",
        class: className,
        "aria-label": `${words} ${place + 1} of heap ${row + 1}`,
        "aria-pressed": has(picked, row, place, isGap),
        onclick: () => onClick({ row, place, isGap }),
      });
    return this.heaps.flatMap((size, row) => {
      const pieces = stones(row, 0, size).flatMap((stone) => {
        // The keyboard starts on the last stone, which picks the least.
        const isLast = stone.place === size - 1;
        const gap = this.hasGaps && !isLast && target({ ...stone, isGap: true }, "gap", `split after ${noun}`);
        return [target(stone, `piece ${noun}${isLast && row === homeRow ? " home" : ""}`, noun), ...(gap ? [gap] : [])];
      });
      const name = h("span", { class: "name" }, this.heaps.length > 1 ? `Heap ${row + 1}` : "Heap");
      const label = h("div", { class: "label" }, name, h("b", {}, `${size}`));
      return size > 0 || showsEmpty
        ? [h("div", { class: "heap" }, label, h("div", { class: "pieces scrolls" }, pieces))]
        : [];
    });
  }

  /**
   * @param {string} noun
   * @returns {string}
   */
  instructions(noun) {
    if (this.onlySplits) return "Click the gap where a heap is to split.";
    const pick = this.takesAnywhere ? `Click the ${noun}s to take` : `Click a ${noun} to pick it and all after it`;
    return `${pick}${this.hasGaps ? ", or a gap to split" : ""}.`;
  }
}
