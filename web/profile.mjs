// Asks an instrumented solver what the page asks about the two puzzles, and writes down which functions ran.
// web/build puts those in the part that is downloaded first. Usage: node profile.mjs INSTRUMENTED PROFILE

import { readFileSync, writeFileSync } from "node:fs";

const PUZZLES = ["take 1..3", "take 1..2", "nim-game", "coins-in-a-line"];
const HEAPS = ["0", "12", "13", "10^18+1"];
/** Milliseconds between two readings of the clock. A slow machine runs functions that a quick one does not. */
const TICKS = [0, 1, 10, 100, 1000];
/** Hash tables are seeded anew at each question, and some functions run only where two keys collide. */
const REPEATS = 10;
/** A profile has four bytes for each function. */
const PROFILE_BYTES = 1 << 20;

const [instrumented, profile] = process.argv.slice(2);
let [clock, tick, replied] = [0, 0, ""];
const host = {
  // A clock of its own gives the same site at every build.
  milliseconds: () => {
    clock += tick;
    return clock;
  },
  progress: () => {},
  /** @type {(json: number, len: number) => void} */
  reply: (json, len) => {
    replied = bytesAt(json, len).toString();
  },
};
const solver = (await WebAssembly.instantiate(readFileSync(instrumented), { host })).instance.exports;

/** @type {(start: number, len: number) => Buffer} */
const bytesAt = (start, len) => Buffer.from(solver.memory.buffer, start, len);

/**
 * @param {string} route
 * @param {object} question
 * @returns {Record<string, any>}
 */
function ask(route, question) {
  const request = Buffer.from(`${route} ${JSON.stringify({ ...question, misere: false, timeout: 3 })}`);
  bytesAt(solver.request(request.length), request.length).set(request);
  solver.answer();
  const answer = JSON.parse(replied);
  if (answer.error && tick === 0) throw new Error(`${request}: ${replied}`);
  return answer;
}

/**
 * @param {string} rules
 * @returns {void}
 */
function visit(rules) {
  ask("games", {});
  for (let repeat = 0; repeat < REPEATS; repeat++) ask("shelf", {});
  ask("read", { rules });
  ask("table", { rules, to: "47" });
  ask("code", { rules, lang: "python" });
  const explained = ask("explain", { rules, to: "10^5" });
  ask("plot", { rules, to: "30", partial: true, width: 900, explained });
  for (const heaps of HEAPS) {
    ask("solve", { rules, heaps });
    ask("steps", { rules, heaps });
    const { moves = [] } = ask("play", { rules, heaps, played: [], in_full: true, moves_only: false });
    for (const { changes } of moves) ask("play", { rules, heaps, played: [changes], in_full: true });
  }
}

for (tick of TICKS) PUZZLES.forEach(visit);

const start = solver.request(PROFILE_BYTES);
writeFileSync(profile, bytesAt(start, solver.__write_profile(start, PROFILE_BYTES)));
