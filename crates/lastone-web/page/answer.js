// The cards with the answer to the position, and with the code for any position.

/** @import { Answers } from "./api.js" */
/** @import { Subject, Tried } from "./cards.js" */
/** @import { Child, View } from "./dom.js" */
import { LANGUAGES } from "./address.js";
import { attempt, card, result } from "./cards.js";
import { button, h, option, withValue } from "./dom.js";
import { state, update } from "./state.js";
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
function verdict({ winner, words, reason, grundy, groups, warnings, lead: margin, line_words: line = [] }) {
  const heaps = groups?.[0]?.heaps ?? [];
  const otherwise = winner === "first" ? "The game is already won." : "The first has no winning move.";
  const by = margin ? ` by\u00a0${brief(margin.replace("-", ""))}` : "";
  const [lead, rest] = leadOf(reason);
  const more = [rest, grundy && `The Grundy value of this position is ${brief(grundy)}.`].filter(Boolean).join(" ");
  return [
    prose(winner === "tie" ? "It is a tie" : `The ${winner} player wins${by}`, "verdict"),
    prose(
      words ? (groups ? sentence(words) : `Play ${brief(words).replaceAll(" = ", "\u00a0=\u00a0")}.`) : otherwise,
      "move",
    ),
    prose(lead, "why"),
    groups && prose(`Starting from ${heaps.length === 1 ? "a heap" : "heaps"} of ${sizesOf(heaps)}.`, "aside"),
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
 * @param {Subject} subject
 * @returns {View}
 */
export function codeCard(subject) {
  const languages = h(
    "select",
    { id: "lang", "aria-label": "Language", value: state.lang, onchange: withValue((lang) => update({ lang })) },
    Object.entries(LANGUAGES).map(([name, title]) => option(name, title)),
  );
  /** @type {(answer: Answers["code"]) => Child[]} */
  const listing = ({ code, warning }) => [
    warning && prose(sentence(warning), "aside"),
    h("pre", { id: "listing", tabindex: 0 }, code),
    button(state.copied === code ? "Copied" : "Copy", () => copy(code)),
  ];
  const asked = attempt(subject, "code", { ...subject.general, lang: state.lang });
  return card("code", "The code", languages, result("code", asked, listing));
}

/**
 * Where the browser keeps the clipboard to itself, the code is selected for the user to copy.
 * @param {string} code
 * @returns {Promise<void>}
 */
async function copy(code) {
  try {
    await navigator.clipboard.writeText(code);
    update({ copied: code });
  } catch {
    const listing = document.getElementById("listing");
    if (listing) getSelection()?.selectAllChildren(listing);
  }
}
