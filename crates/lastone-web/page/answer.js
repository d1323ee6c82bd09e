// The card with the answer to the position.

/** @import { Answers } from "./api.js" */
/** @import { Tried } from "./cards.js" */
/** @import { Child, View } from "./dom.js" */
import { card, result } from "./cards.js";
import { h } from "./dom.js";
import { brief, disclosure, glossary, leadOf, prose, sentence, sizesOf } from "./words.js";

/**
 * @param {Tried<Answers["solve"]>} solved
 * @returns {View}
 */
export function answerCard(solved) {
  return card("answer", "Who wins", null, h("div", { "aria-live": "polite" }, result("answer", solved, verdict)));
}

/**
 * @param {Answers["solve"]} answer
 * @returns {(Child | Child[])[]}
 */
function verdict(answer) {
  const { winner, shown, reason, grundy, groups, warnings, lead: margin, line_words: line = [] } = answer;
  const heaps = groups?.[0]?.heaps ?? [];
  const start = shown ?? (groups && `${heaps.length === 1 ? "a heap" : "heaps"} of ${sizesOf(heaps)}`);
  const by = margin ? ` by\u00a0${brief(margin.replace("-", ""))}` : "";
  const [first, others] = leadOf(reason);
  // Which game a program is says nothing yet of why.
  const [second, rest] = first.startsWith("The program is the game") ? leadOf(others) : ["", others];
  const lead = `${first} ${second}`.trim();
  const more = [rest, grundy && `The Grundy value of this position is ${brief(grundy)}.`].filter(Boolean).join(" ");
  return [
    prose(winner === "tie" ? "It is a tie" : `The ${winner} player wins${by}`, "verdict"),
    h("p", { class: "move" }, bestMove(answer)),
    prose(lead, "why"),
    start && h("p", { class: "aside" }, `Starting from ${start}.`),
    h(
      "div",
      {},
      warnings.map((warning) => prose(sentence(warning), "cause")),
    ),
    h("div", {}, glossary(lead)),
    line.length > 1 &&
      disclosure(
        "A game with best play",
        h(
          "ol",
          {},
          line.map((move) => h("li", {}, brief(move))),
        ),
      ),
    more && disclosure("More of the reason", prose(more), glossary(more)),
  ];
}

/**
 * @param {Answers["solve"]} answer
 * @returns {string}
 */
function bestMove({ winner, words, groups, move }) {
  if (!words && winner === "second") return "The first has no winning move.";
  if (!words) return winner === "first" ? "The game is already won." : "The game is already over.";
  // Assignments need a verb before them.
  return groups || move?.words ? sentence(words) : `Play ${brief(words).replaceAll(" = ", "\u00a0=\u00a0")}.`;
}
