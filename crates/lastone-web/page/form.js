// The form: the game, its rules and its position.

/** @import { Cause } from "./api.js" */
/** @import { Subject } from "./cards.js" */
/** @import { Child, View } from "./dom.js" */
import { isInForm, settled, waiting } from "./cards.js";
import { button, h } from "./dom.js";
import { field, positionFields } from "./fields.js";
import { forget, isRefused, keepEdit } from "./kept.js";
import { late } from "./late.js";
import { around, mend } from "./mistake.js";
import { namedGame, opening, ownGame, picker } from "./shelf.js";
import { state, type, update } from "./state.js";
import { brief, disclosure, phrase, prose, sentence } from "./words.js";

/** Rules in which Enter starts a new line: those of several lines, and the first line of a program. */
const GOES_ON = /\n|^\s*(#|(given|state|heap|let)\b[^;]*$)/;

const FIRST_PROGRAM = `# My game
state n
move n -= k for k in 1..3 as "take {k}"`;

const LATER_LINK =
  "A later release of lastone made this link. What is in the form is solved, but it may not be all that the link holds.";
const NOT_KEPT = "This browser does not let the page store your games. To keep this one, save its address.";

/** @type {[string, string, string][]} */
const EXAMPLES = [
  ["take 1,3,4", "10^18", "any list of amounts"],
  ["take squares", "27", "or primes, divisors, powers of 2"],
  ["take 1..n/2", "20", "n is the heap"],
  ["take any where gcd(k,n)==1", "9 12", "k is the amount"],
  ["take 1,2 or split", "9", "break a heap in two"],
  ["take (k,0), (0,k), (k,2*k)", "7 12", "two heaps at once"],
];

/**
 * @param {Subject} subject
 * @param {Cause | undefined} refused why the position has no answer
 * @returns {View}
 */
export function form(subject, refused) {
  const { read } = subject;
  const mistake = isInForm(refused) ? refused : undefined;
  const hasLines = state.rules.includes("\n");
  const isFolded = hasLines && !state.showsSource;
  const isUnread = state.isTyping || !(read.answer ?? read.cause);
  const warnings = [state.link.isLater && LATER_LINK, isRefused && NOT_KEPT, ...(read.answer?.warnings ?? [])];
  return h(
    "div",
    { id: "question", class: "card" },
    h(
      "div",
      { class: `fields${hasLines ? " program" : ""}${isFolded ? " folded" : ""}` },
      h("label", { class: "game" }, "Game", picker(subject)),
      rulesField(mistake, hasLines),
      h("div", { class: "position" }, positionFields(mistake)),
      misereBox(subject),
    ),
    h(
      "div",
      { role: "alert" },
      isUnread ? waiting("mistake", {}) : settled("mistake", mistake && mend(mistake, subject)),
    ),
    h(
      "div",
      {},
      warnings.map((warning) => warning && prose(sentence(warning), "warning")),
    ),
    h("div", { class: "under" }, h("p", { id: "about" }, phrase(about(subject))), ways(subject, hasLines)),
    state.isSearching && late("finder")?.finder(),
  );
}

/**
 * The rules, over a copy that gives the field its height and carries the mark of a mistake.
 * @param {Cause | undefined} mistake
 * @param {boolean} hasLines
 * @returns {View}
 */
function rulesField(mistake, hasLines) {
  const editor = hasLines ? late("editor") : undefined;
  const span = mistake?.field === "rules" && mistake.span;
  const [before, wrong, after] = span ? around(state.rules, span) : [state.rules, undefined, ""];
  const copy = editor?.numberedLines(before, wrong, after) ?? [before, span && h("mark", {}, wrong), `${after} `];
  /** @type {(rules: string) => void} */
  const onType = (rules) => {
    keepEdit(rules);
    type("rules", { rules, showsSource: true });
  };
  const properties = field("rules", state.rules, mistake, onType, GOES_ON.test(state.rules));
  const box = h(
    "span",
    { class: "editor" },
    h("span", { class: "copy", "aria-hidden": true }, copy),
    h("textarea", { ...properties, rows: 1, placeholder: "take 1,3,4" }),
  );
  return h("div", { class: "rules" }, h("label", {}, "Rules", box), editor?.reference());
}

/**
 * Where the rules say `misere` themselves, the box only shows it.
 * @param {Subject} subject
 * @returns {View}
 */
function misereBox({ read }) {
  const isInRules = !state.misere && read.answer?.convention === "misere";
  const onchange = () => update({ misere: !state.misere });
  const box = h("input", {
    id: "misere",
    type: "checkbox",
    checked: state.misere || isInRules,
    disabled: isInRules,
    onchange,
  });
  return h("label", { class: "tick" }, box, `Last stone loses (misère)${isInRules ? ", as the rules say" : ""}`);
}

/**
 * @param {Subject} subject
 * @returns {string}
 */
function about(subject) {
  const read = subject.read.answer;
  if (!read) return "";
  if (read.shelved) return `${read.shelved.description} (${read.shelved.source})`;
  if (read.is_program) return "Read as a program.";
  const ending = `Whoever cannot move ${read.convention === "misere" ? "wins" : "loses"}.`;
  return `${namedGame(subject)?.description ?? `Read as \`${brief(read.rules).slice(0, 300)}\`.`} ${ending}`;
}

/**
 * The ways to another game, or into this one.
 * @param {Subject} subject
 * @param {boolean} hasLines
 * @returns {Child[]}
 */
function ways({ read }, hasLines) {
  const { showsSource, isSearching } = state;
  const shelved = read.answer?.shelved;
  const first = { ...opening(FIRST_PROGRAM), inputs: { n: "13" }, misere: false };
  const write = () => update({ ...(shelved ? { rules: shelved.text.trim() } : first), showsSource: true });
  const find = () => {
    update({ isSearching: !isSearching });
    document.getElementById("search")?.focus();
  };
  const examples = EXAMPLES.map(([rules, heaps, meaning]) =>
    h("li", {}, h("a", { href: `#${new URLSearchParams({ v: "1", rules, heaps })}` }, rules), meaning),
  );
  const link = { class: "link" };
  const unfold = () => update({ showsSource: !showsSource });
  return [
    hasLines && button(`${showsSource ? "Hide" : "Show"} the program`, unfold, { ...link, id: "source" }),
    !hasLines && button(shelved ? "Open its program" : "Write a program", write, link),
    ownGame() && button("Forget this game", forget, link),
    button("Find a game", find, { ...link, "aria-expanded": isSearching }),
    !hasLines && disclosure("Rules to try", h("ul", {}, examples)),
  ];
}
