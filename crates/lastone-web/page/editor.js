// What the field of the rules gains for a program: line numbers, and a short reference.

/** @import { Child, View } from "./dom.js" */
import { h } from "./dom.js";
import { phrase } from "./words.js";

/** @type {[string, string][]} */
const REFERENCE = [
  ["state n, i = 0", "What moves change. `a[]` is a list, `a{}` a bag, and `signed x` may be negative."],
  ["given m, a[]", 'What stays as it is. `g[][]` is a list of lists, and `s[] of "-+"` a string.'],
  ["move n -= k, i += 1 for k in 1..m if k != 2", "The changes, then any `for` and `if`. No number may go below 0."],
  ["move i += 1 gain a[i] if i < len(a)", "A move that scores. With `again` after the gain, the same player goes on."],
  ['move n -= 2 as "take two"', "A move in the game's own words. `{k}` in them is replaced."],
  ["win if n == 0", "An ending for the player to move, as are `lose if` and `tie if`."],
  ["score a[0] if len(a) == 1", "An ending that adds to the first player's lead."],
  ["misere", "Whoever cannot move wins. Without it they lose."],
  ["heap n; move n = [i, n-2-i] for i in 0..n-2", "Any number of heaps, in place of `state`. A list splits the heap."],
  ["let half(x) = x / 2", "A name for a formula."],
  ["show a[i:]", "What the board draws."],
  ["require n > 0", "What makes a position valid."],
  ["limit n in 1..10^9, len(a) in 1..100", "The problem's range, for the judge's code and for checks."],
  ["input k, a[k]", "What the judge sends. `t cases (n)` reads several positions."],
  ["function canWin(piles = a)", "The judge's method, in place of `input`."],
  ['output "Alice" if wins; output "Bob"', "What the judge expects. It may use `wins`, `ties`, `lead` and `grundy`."],
  ["a[i:j]  1..n  [x*x for x in a if x > 0]", "Lists. A slice leaves out `j`, and a range includes `n`."],
  ["+ - * / % ^  == != <=  && || !  (x if c else y)", "`/` rounds down, and `^` is a power. `player` is 1 or 2."],
  ["len sum min max gcd xor all any count", "Also `abs`, `isqrt`, `popcount`, `sorted`, `indices`, `divisors`."],
];

/**
 * The text line by line, each with its number, and with the mistake marked on every line that it touches.
 * @param {string} before
 * @param {string | undefined} wrong is empty where something is missing
 * @param {string} after
 * @returns {View[]}
 */
export function numberedLines(before, wrong, after) {
  /** @type {{ pieces: Child[], isWrong: boolean }[]} */
  const lines = [{ pieces: [], isWrong: false }];
  for (const [place, text] of [before, wrong, after].entries()) {
    for (const [index, piece] of (text?.split(/\r\n?|\n/) ?? []).entries()) {
      if (index > 0) lines.push({ pieces: [], isWrong: false });
      const line = /** @type {(typeof lines)[0]} */ (lines.at(-1));
      line.pieces.push(place === 1 ? h("mark", {}, piece) : piece);
      line.isWrong ||= place === 1;
    }
  }
  return lines.map(({ pieces, isWrong }, index) =>
    h("span", { class: isWrong ? "line wrong" : "line", "data-number": index + 1 }, pieces),
  );
}

/** Under the editor, where a small screen puts it, it starts closed. */
const STARTS_OPEN = matchMedia("(width >= 56rem)").matches;

/**
 * @returns {View}
 */
export function reference() {
  const entries = REFERENCE.flatMap(([example, meaning]) => [
    h("dt", {}, h("code", {}, example)),
    h("dd", {}, phrase(meaning)),
  ]);
  const list = h("dl", { tabindex: 0 }, entries);
  return h("details", { id: "reference", open: STARTS_OPEN }, h("summary", {}, "What a program can say"), list);
}
