// The card with the answer to the position.

/** @import { Answers, Cause } from "./api.js" */
/** @import { Subject, Tried } from "./cards.js" */
/** @import { Child, View } from "./dom.js" */
import { attempt, card, result } from "./cards.js";
import { button, h } from "./dom.js";
import { state, update } from "./state.js";
import { brief, disclosure, glossary, leadOf, prose, sentence, sizesOf } from "./words.js";

/**
 * A conjecture is asked for only where the exact answer is undecided, so it never takes the place of a proof.
 * @param {Subject} subject
 * @param {Tried<Answers["solve"]>} solved
 * @returns {View}
 */
export function answerCard(subject, solved) {
  const isGuessed = state.conjecture && solved.cause?.kind === "undecided";
  const guessed = isGuessed ? attempt(subject, "solve", { ...subject.start, conjecture: true }) : undefined;
  /** @type {(answer: Answers["solve"]) => (Child | Child[])[]} */
  const show = (answer) => [...verdict(answer), answer.status === "observed" && !solved.effort && solved.longer];
  /** @type {(cause: Cause) => Child} */
  const wayOut = ({ kind }) =>
    kind === "undecided" &&
    (isGuessed
      ? prose("No conjecture was found either.", "aside")
      : button("Allow a conjecture", () => update({ conjecture: true })));
  const content = result("answer", guessed ?? solved, show, wayOut);
  return card("answer", "Who wins", null, h("div", { "aria-live": "polite" }, content));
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
  const isObserved = answer.status === "observed";
  const outcome = `The ${winner} player ${isObserved ? "seems to win" : "wins"}${by}`;
  return [
    isObserved && prose("? A conjecture: observed, not proved", "badge observed"),
    prose(winner === "tie" ? `It ${isObserved ? "seems to be" : "is"} a tie` : outcome, "verdict"),
    h("p", { class: "move" }, bestMove(answer)),
    prose(brief(answer.sentence ?? lead), "why"),
    answer.checked && prose(`It may be wrong. What was checked: ${answer.checked.cases}.`, "aside"),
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
function bestMove({ winner, words, groups, move, is_over }) {
  if (!words && winner === "second") return "The first has no winning move.";
  if (!words && !is_over) return "The move itself was not found.";
  if (!words) return winner === "first" ? "The game is already won." : "The game is already over.";
  // Assignments need a verb before them.
  return groups || move?.words ? sentence(words) : `Play ${brief(words).replaceAll(" = ", "\u00a0=\u00a0")}.`;
}
