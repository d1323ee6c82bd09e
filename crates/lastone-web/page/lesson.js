// The card that steps through the textbook methods. Its steps, and the script that draws them, wait for the first answer.

/** @import { Subject } from "./cards.js" */
/** @import { View } from "./dom.js" */
import { attempt, card, result } from "./cards.js";
import { h, option, withValue } from "./dom.js";
import { late } from "./late.js";
import { state, update } from "./state.js";

/**
 * @param {Subject} subject
 * @returns {View}
 */
export function lessonCard(subject) {
  const script = state.isUnderWay ? late("methods") : undefined;
  const asked = script && attempt(subject, "steps", subject.start, () => ({ start: state.lesson.start }));
  const lesson = asked?.answer;
  const onchange = withValue((index) => update({ lesson: { ...state.lesson, step: 0, start: Number(index) } }));
  // While the next lesson comes the list stays, and so does the keyboard's focus in it.
  const starts = h(
    "select",
    { id: "lesson-start", keep: !lesson, value: lesson && `${lesson.start}`, onchange },
    lesson?.starts.map((words, index) => option(`${index}`, words)),
  );
  const control = !asked?.cause && h("label", { class: "inline start" }, "Start from", starts);
  return card(
    "lesson",
    "Step by step",
    control,
    result("lesson", asked ?? {}, (answer) => script?.stepper(answer) ?? []),
  );
}
