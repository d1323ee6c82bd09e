// The card that takes the user's formula, and proves it or shows where it fails.

/** @import { Answers, Counterexample } from "./api.js" */
/** @import { Subject } from "./cards.js" */
/** @import { Child, View } from "./dom.js" */
import { CLAIMS } from "./address.js";
import { attempt, card, refusal, result, settled } from "./cards.js";
import { button, h, menu } from "./dom.js";
import { field } from "./fields.js";
import { excerpt } from "./mistake.js";
import { state, type, update } from "./state.js";
import { listed, prose, sentence } from "./words.js";

/** @type {Record<string, string>} */
const BADGES = {
  proved: "✓ Proved",
  agrees: "? Agrees, not proved",
  wrong: "✗ Wrong",
  undecided: "? Undecided",
};

/**
 * @param {Subject} subject
 * @returns {View}
 */
export function checkCard(subject) {
  const { claim, formula } = state;
  const asked = formula.trim() ? attempt(subject, "check", { ...subject.general, claim, formula }) : undefined;
  const mistake = asked?.cause?.field === "formula" && asked.cause.kind !== "undecided" ? asked.cause : undefined;
  const inputs = (state.declared ?? []).filter(({ has_start }) => !has_start);
  const names = inputs.map(({ name }) => (name === "heaps" ? "n" : name));
  const count = subject.read.answer?.heap_count ?? 1;
  if (!state.declared?.length) names.push(...(count > 1 ? [..."abc"].slice(0, count) : ["n"]));
  const size = inputs[0] && !["number", "heaps"].includes(inputs[0].kind) ? `len(${names[0]})` : names[0];
  const example = `${size ?? 1} % 2${["wins", "loses"].includes(claim) ? " == 1" : ""}`;
  const properties = field("formula", formula, mistake, (formula) => type("formula", { formula }));
  const guess = h(
    "div",
    { class: "guess" },
    menu("claim", "What the formula tells", CLAIMS, claim, (claim) => update({ claim })),
    h("input", {
      ...properties,
      id: "guess",
      "aria-label": "Your formula",
      "aria-describedby": "check",
      placeholder: example,
    }),
  );

  const inNames = names.length > 0 ? ` in ${listed(names.map((name) => `\`${name}\``))}` : "";
  const invitation = prose(`Type a formula${inNames}, to get a proof or a position where it fails.`, "aside");
  const marked =
    mistake && h("div", { class: "mistake" }, mistake.span && excerpt(formula, mistake.span), refusal(mistake));
  const outcome =
    asked && !mistake
      ? result("check", asked, (answer) => [
          verdict(answer),
          answer.verdict === "undecided" && !asked.effort && asked.longer,
        ])
      : settled("check", marked || invitation);
  return card("check", "Check your guess", null, h("div", {}, guess, h("div", { "aria-live": "polite" }, outcome)));
}

/**
 * @param {Answers["check"]} answer
 * @returns {Child[]}
 */
function verdict({ verdict: name, sentence: words, counterexample: found }) {
  return [
    prose(BADGES[name] ?? name, `badge ${name}`),
    prose(sentence(words), "why"),
    found && !words.includes(found.truth) && prose(sentence(found.truth)),
    found && button("Play this position", () => play(found), { class: "primary" }),
  ];
}

/**
 * @param {Counterexample} counterexample
 * @returns {void}
 */
function play({ inputs }) {
  update({ ...(state.declared?.length ? { inputs } : { heaps: Object.values(inputs).join(" ") }), played: [] });
  update({ wantsFocus: "board" });
  /** @type {?HTMLElement} */ (document.activeElement)?.blur();
  document.getElementById("play-card")?.scrollIntoView();
}
