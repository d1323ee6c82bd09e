// The pattern and the plot. The plot is handed the pattern's report, so the two cannot disagree.

/** @import { Answers, Pattern } from "./api.js" */
/** @import { Subject, Tried } from "./cards.js" */
/** @import { Child, View } from "./dom.js" */
import { attempt, card, nothingToVary, result, waiting } from "./cards.js";
import { h, withValue } from "./dom.js";
import { automaton, firstLosing, formula, quotient, recurrence } from "./proofs.js";
import { finishEditing, state, type } from "./state.js";
import { askStrip, STRIP_HEAPS } from "./strip.js";
import { brief, disclosure, glossary, leadOf, phrase, prose, sentence } from "./words.js";

/** The first look for a pattern goes to 10 to this power, and each further one ten times as far. */
const FIRST_POWER = 5;
const MOST_EFFORT = 3;

/** @type {Record<string, string>} */
const BADGES = { proved: "✓ Proved", observed: "? Observed, not proved", open: "? No pattern found" };

/**
 * @param {Subject} subject
 * @returns {Tried<Answers["explain"]>}
 */
function askPattern(subject) {
  return attempt(subject, "explain", subject.game, (effort) => ({ to: `10^${FIRST_POWER + effort}` }));
}

/**
 * @param {Subject} subject
 * @returns {View}
 */
export function patternCard(subject) {
  const asked = askPattern(subject);
  const solved = attempt(subject, "solve", subject.start).answer;
  const input = subject.read.answer?.inputs.find(({ kind }) => kind === "heaps");
  const heaps = solved?.groups?.[0]?.heaps ?? (input && solved?.state?.[input.name]);
  return card(
    "pattern",
    "The pattern",
    null,
    result("pattern", asked, (report) => findings(report, asked, Array.isArray(heaps) && heaps.length > 1)),
  );
}

/**
 * @param {Answers["explain"]} report
 * @param {Tried<unknown>} asked
 * @param {boolean} hasSeveralHeaps whether the position beside it has
 * @returns {(Child | Child[])[]}
 */
function findings(report, { effort, longer }, hasSeveralHeaps) {
  const { status, statement, strategy, theorem, proof, stopped, checked_to, losing } = report;
  // Without a period to speak of, the formula in words is the plainest thing to say.
  const isTheFinding = losing && statement.startsWith(losing.sentence);
  const hasWords = isTheFinding || (losing?.formula && !report.outcome);
  const plainest = losing && hasWords && !(hasSeveralHeaps && strategy) ? losing.sentence : strategy;
  // The first sentence of a strategy may be of one heap alone.
  const [lead, rest] = hasSeveralHeaps && strategy ? [brief(strategy), ""] : leadOf(plainest ?? statement);
  const certainty = certaintyOf(report);
  /** @type {[string, ?string][]} */
  const facts = [
    ["More", rest],
    ["How to win", plainest === strategy ? null : strategy],
    ["What was found", plainest && plainest !== statement ? statement : null],
    [theorem ? `Proof, by ${theorem}` : "Proof", proof],
    ["Wins and losses", inFigures(report.outcome)],
    ["Grundy values", inFigures(report.grundy)],
    ["Those of the first heaps, from 0", report.values?.join(", ") ?? null],
  ];
  const known = facts.flatMap(([name, text]) => (text ? [h("dt", {}, name), h("dd", {}, phrase(brief(text)))] : []));
  const behind = [h("dl", {}, known), ...glossary(...facts.filter(([, text]) => text).flat())];
  // A look that had the longest time and still ran out would only run out again.
  const goesFurther = status !== "proved" && Boolean(checked_to ?? stopped) && effort < (stopped ? 1 : MOST_EFFORT);
  return [
    prose(BADGES[certainty] ?? `✓ Exact up to heap ${report.quotient?.checked_to}`, `badge ${certainty}`),
    prose(certainty === "exact" ? leadOf(statement)[0] : lead, "lead"),
    certainty !== "proved" && prose(certainty === "exact" ? leadOf(statement)[1] : rest),
    formula(losing),
    firstLosing(losing),
    report.obstacle && prose(brief(report.obstacle.sentence), "aside"),
    recurrence(report.recurrence),
    stopped && prose(sentence(`the search stopped: ${stopped.replace(/ \(.*\)$/, "")}`), "aside"),
    h("div", {}, glossary(lead)),
    certainty === "proved" && disclosure("The proof, and the theory behind it", behind),
    automaton(report.automaton ?? report.left_automaton, !report.automaton),
    quotient(report.quotient),
    goesFurther && longer,
  ];
}

/**
 * The best that is known of who loses. A quotient that is not proved for all heaps is still exact as far as it goes.
 * @param {Answers["explain"]} report
 * @returns {string}
 */
function certaintyOf({ status, losing, outcome, quotient }) {
  const statuses = [status, losing?.status, outcome?.status];
  if (statuses.includes("proved")) return "proved";
  if (quotient?.status === "partial") return "exact";
  return statuses.includes("observed") ? "observed" : "open";
}

/**
 * @param {?Pattern} pattern
 * @returns {?string}
 */
function inFigures(pattern) {
  if (!pattern) return null;
  const rise = pattern.saltus === "0" ? "" : `, rising by ${pattern.saltus} each time`;
  return `Period ${pattern.period}, preperiod ${pattern.preperiod}${rise} (${pattern.status})`;
}

/**
 * @param {Subject} subject
 * @returns {View}
 */
export function plotCard(subject) {
  const why = nothingToVary("plot", subject);
  if (why) return card("plot", "The plot", null, why);
  const [table, pattern] = [askStrip(subject), askPattern(subject)];
  const rows = table.answer?.outcomes.length ?? STRIP_HEAPS;
  const repeat = pattern.answer?.grundy ?? pattern.answer?.outcome;
  const period = Number(repeat?.period ?? 0) * 3 + Number(repeat?.preperiod ?? 0);
  const single = rows < STRIP_HEAPS ? rows - 1 : Math.min(Math.max(period || 120, 30), 2000);
  const usual = `${table.cause?.kind === "unsupported" ? 40 : single}`;
  const field = h("input", {
    id: "to",
    size: 7,
    spellcheck: "false",
    autocomplete: "off",
    placeholder: usual,
    value: state.to,
    oninput: withValue((to) => type("to", { to })),
    onchange: finishEditing,
  });
  const control = h("label", { class: "inline" }, "Heaps up to", field);
  const pending = [pattern, table].find(({ answer, cause }) => !answer && !cause);
  if (pending || !state.plotWidth) return card("plot", "The plot", control, waiting("plot", {}));

  const question = { ...subject.game, to: state.to.trim() || usual, partial: true };
  const drawn = attempt(subject, "plot", question, () => ({ width: state.plotWidth, explained: pattern.answer }));
  /** @type {(answer: Answers["plot"]) => (Child | Child[])[]} */
  const picture = ({ svg, caption, partial }) => {
    const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    return [
      h("img", { src, alt: `The plot. ${caption}` }),
      h("p", {}, h("a", { href: src, download: "lastone.svg" }, "Save as SVG")),
      partial && drawn.effort === 0 && drawn.longer,
      glossary(svg),
    ];
  };
  return card("plot", "The plot", control, result("plot", drawn, picture));
}
