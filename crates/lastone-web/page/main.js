// Draws the whole page from the state, after every change of it and every answer.

/** @import { Subject } from "./cards.js" */
import { answerCard } from "./answer.js";
import { ask, dropUnwanted, later } from "./api.js";
import { attempt, gathered } from "./cards.js";
import { codeCard } from "./code.js";
import { patch, placeTabStops } from "./dom.js";
import { fitInputs, isHeap, keepingFocus } from "./fields.js";
import { form } from "./form.js";
import { keepPosition } from "./kept.js";
import { late, loadTheRest } from "./late.js";
import { lessonCard } from "./lesson.js";
import { patternCard, plotCard } from "./pattern.js";
import { playCard, restoreFocus } from "./play.js";
import { tendScrolling } from "./scrolling.js";
import { namedGame, titleOf } from "./shelf.js";
import { amend, onChange, state, update } from "./state.js";
import { stripCard } from "./strip.js";

const WIDEST_PLOT = 900;
/** Milliseconds for which the first answer has the network and the processor to itself. */
const PATIENCE = 1000;

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let isDrawing = false;

function draw() {
  // Taking a field out of the page blurs it, and that changes the state in the middle of a drawing.
  if (isDrawing) return queueMicrotask(draw);
  isDrawing = true;
  try {
    const subject = currentSubject();
    const solved = attempt(subject, "solve", subject.start);
    if (!state.isUnderWay && (solved.answer || solved.cause)) amend({ isUnderWay: true });
    if (state.isUnderWay) loadTheRest();
    else later("the first answer is slow", PATIENCE, () => update({ isUnderWay: true }));
    const checkCard = state.isUnderWay ? late("check")?.checkCard : undefined;
    const [pattern, strip, lesson, plot, code, unfit] = gathered(
      [patternCard, stripCard, lessonCard, plotCard, codeCard].map((card) => card(subject)),
    );
    const first = [form(subject, solved.cause), answerCard(subject, solved), playCard(subject)];
    const cards = [...first, pattern, strip, lesson, plot, checkCard?.(subject), code, unfit];
    keepingFocus(() =>
      patch(
        main,
        cards.map((card) => card || ""),
      ),
    );
    document.title = title(subject);
    keepPosition();
    dropUnwanted();
  } finally {
    isDrawing = false;
  }
  placeTabStops();
  tendScrolling();
  restoreFocus();
}

/**
 * @returns {Subject}
 */
function currentSubject() {
  const general = { rules: state.rules, misere: state.misere };
  const read = ask("read", general);
  if (read.answer) fitInputs(read.answer);
  const { heaps, inputs } = state;
  const declared = read.answer?.inputs ?? [];
  if (declared.length === 0) return { read, general, game: general, heapNames: [], start: { ...general, heaps } };

  const heapNames = declared.filter(isHeap).map(({ name }) => name);
  const givens = declared.filter(({ is_given }) => is_given).map(({ name }) => [name, inputs[name]]);
  const game = heapNames.length > 0 ? { ...general, inputs: Object.fromEntries(givens) } : general;
  return { read, general, game, heapNames, start: { ...general, inputs } };
}

/**
 * @param {Subject} subject
 * @returns {string}
 */
function title(subject) {
  const name = (subject.read.answer?.shelved ?? namedGame(subject))?.title ?? titleOf(state.rules);
  const position =
    subject.start.heaps ??
    Object.values(subject.start.inputs ?? {})
      .filter(Boolean)
      .join(", ");
  return `${name}${state.misere ? " (misère)" : ""}: ${position.slice(0, 30)} · lastone`;
}

onChange(draw);
draw();
new ResizeObserver(([entry]) => {
  // In steps, so that dragging a window does not ask for a picture at every pixel.
  const plotWidth = Math.min(Math.floor((entry?.contentRect.width ?? 0) / 20) * 20, WIDEST_PLOT);
  if (plotWidth !== state.plotWidth) requestAnimationFrame(() => update({ plotWidth }));
}).observe(/** @type {HTMLElement} */ (document.getElementById("question")));
