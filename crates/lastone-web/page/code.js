// The card with the code for any position.

/** @import { Answers } from "./api.js" */
/** @import { Subject } from "./cards.js" */
/** @import { Child, View } from "./dom.js" */
import { LANGUAGES, METHODS } from "./address.js";
import { attempt, card, refusal, result, settled } from "./cards.js";
import { button, checkbox, h, menu } from "./dom.js";
import { rulesWithProblem } from "./shelf.js";
import { state, update } from "./state.js";
import { prose, sentence } from "./words.js";

/**
 * @param {Subject} subject
 * @returns {View}
 */
export function codeCard(subject) {
  const { lang, method, judge, conjecture } = state;
  const controls = h(
    "div",
    { class: "controls" },
    checkbox("judge", "As the judge takes it", judge, () => update({ judge: !judge })),
    checkbox("conjecture", "Allow a conjecture", conjecture, () => update({ conjecture: !conjecture })),
    menu("method", "Method", METHODS, method, (method) => update({ method })),
    menu("lang", "Language", LANGUAGES, lang, (lang) => update({ lang })),
  );
  const choices = {
    ...(method !== "auto" && { method }),
    ...(judge && { judge, rules: rulesWithProblem() }),
    ...(conjecture && { conjecture }),
  };
  const asked = attempt(subject, "code", { ...subject.general, lang, ...choices });
  // The card applies all the same where another choice in it may give code.
  const refused = (method !== "auto" || judge) && asked.cause?.kind === "unsupported" && refusal(asked.cause);
  return card("code", "The code", controls, refused ? settled("code", refused) : result("code", asked, listing));
}

/**
 * @param {Answers["code"]} answer
 * @returns {Child[]}
 */
function listing({ code, status, warning }) {
  return [
    status === "observed" && prose("? A conjecture: observed, not proved", "badge observed"),
    warning && prose(sentence(warning), "aside"),
    h("pre", { id: "listing", tabindex: 0 }, code),
    button(state.copied === code ? "Copied" : "Copy", () => copy(code)),
  ];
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
