// Asks an instrumented solver what the page asks about the two puzzles, and writes down which functions ran.
// web/build puts those in the part that is downloaded first. Usage: node profile.mjs INSTRUMENTED PROFILE

import { readFileSync, writeFileSync } from "node:fs";

const PUZZLES = ["take 1..3", "take 1..2", "nim-game", "coins-in-a-line"];
const HEAPS = ["0", "12", "13", "10^18+1"];
/** Milliseconds between two readings of the clock. A slow machine runs functions that a quick one does not. */
const TICKS = [0, 10, 1000];
/** Each solver answers so many questions. What runs also depends on those that it has answered before. */
const LIFETIMES = [1, 3, 7, Number.POSITIVE_INFINITY];
/** A profile has the module's hash, and four bytes for each function, which are 0 unless it ran. */
const PROFILE_BYTES = 1 << 20;

const [instrumented, destination] = process.argv.slice(2);
const module = new WebAssembly.Module(readFileSync(instrumented));
let [clock, tick, replied] = [0, 0, ""];
let profile = new Uint8Array();

class Solver {
  /** @param {number} lifetime */
  constructor(lifetime) {
    this.lifetime = lifetime;
    this.start();
  }

  /** @returns {void} */
  start() {
    const host = {
      // A clock of its own gives the same site at every build.
      milliseconds: () => {
        clock += tick;
        return clock;
      },
      progress: () => {},
      /** @type {(json: number, len: number) => void} */
      reply: (json, len) => {
        replied = this.bytesAt(json, len).toString();
      },
    };
    this.exports = new WebAssembly.Instance(module, { host }).exports;
    this.answered = 0;
  }

  /** @type {(start: number, len: number) => Buffer} */
  bytesAt = (start, len) => Buffer.from(this.exports.memory.buffer, start, len);

  /**
   * @param {string} text
   * @returns {void}
   */
  answer(text) {
    const request = Buffer.from(text);
    this.bytesAt(this.exports.request(request.length), request.length).set(request);
    this.exports.answer();
    if (++this.answered < this.lifetime) return;
    this.addToProfile();
    this.start();
  }

  /** @returns {void} */
  addToProfile() {
    const start = this.exports.request(PROFILE_BYTES);
    const own = this.bytesAt(start, this.exports.__write_profile(start, PROFILE_BYTES));
    profile = own.map((byte, at) => byte | (profile[at] ?? 0));
  }
}

const solvers = LIFETIMES.map((lifetime) => new Solver(lifetime));

/**
 * @param {string} route
 * @param {object} question
 * @returns {Record<string, any>}
 */
function ask(route, question) {
  const request = `${route} ${JSON.stringify({ ...question, misere: false, timeout: 3 })}`;
  for (const solver of solvers) solver.answer(request);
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
  ask("read", { rules });
  ask("shelf", {});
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

for (const solver of solvers) solver.addToProfile();
writeFileSync(destination, profile);
