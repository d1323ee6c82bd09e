// Runs the solver on one question at a time. crates/lastone-wasm is the other side.

/** @typedef {{ memory: WebAssembly.Memory, request: (len: number) => number, answer: () => void }} Solver */

/** Milliseconds between reports of progress. */
const REPORTS = 200;

/** @type {Solver} */
let solver;
let hasRest = false;
let reportedAt = 0;

/** @type {(start: number, len: number) => Uint8Array} */
const bytesAt = (start, len) => new Uint8Array(solver.memory.buffer, start >>> 0, len >>> 0);
/** @type {(start: number, len: number) => string} */
const textAt = (start, len) => new TextDecoder().decode(bytesAt(start, len));

const host = {
  milliseconds: () => performance.now(),
  /** @type {(unit: number, len: number, done: number, total: number) => void} */
  progress(unit, len, done, total) {
    if (performance.now() < reportedAt + REPORTS) return;
    reportedAt = performance.now();
    postMessage({ progress: { unit: textAt(unit, len), done, total } });
  },
  /** @type {(json: number, len: number) => void} */
  reply: (json, len) => postMessage({ json: textAt(json, len), bytes: solver.memory.buffer.byteLength }),
};

/** Stands for each function of the solver that has not come yet. The work cannot go on, so a new worker starts it again. */
function missing() {
  postMessage({ needsRest: true });
  throw missing;
}

/**
 * @param {WebAssembly.Module} module
 * @returns {Solver}
 */
function instantiate(module) {
  const standIns = new Proxy({}, { get: () => missing });
  const imports = new Proxy({}, { get: (_, name) => (name === "host" ? host : standIns) });
  return /** @type {Solver} */ (new WebAssembly.Instance(module, imports).exports);
}

addEventListener("message", ({ data }) => {
  solver ??= instantiate(data.solver);
  if (data.rest && !hasRest) {
    // This puts its functions in the places of the stand-ins.
    new WebAssembly.Instance(data.rest, { primary: solver });
    hasRest = true;
  }
  const request = new TextEncoder().encode(data.request);
  bytesAt(solver.request(request.length), request.length).set(request);
  reportedAt = performance.now();
  try {
    solver.answer();
  } catch (thrown) {
    if (thrown !== missing) throw thrown;
  }
});
