// Carries questions to workers that run the solver as WebAssembly. It stands in for the page's own transport.js.

/** @import { Send } from "../crates/lastone-web/page/api.js" */

/** How many workers wait for a question. Any number may be at work, and a card has one question at a time. */
const IDLE = 4;
/** WebAssembly never gives memory back, so a worker that has grown past this many bytes is replaced. */
const LARGE = 64 << 20;

/** @type {Worker[]} */
const idle = [];
/** @type {WebAssembly.Module | undefined} the functions that the two puzzles do not need, once they have come */
let rest;

/**
 * @param {string} name
 * @returns {Promise<Response>}
 */
async function download(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response;
}

/**
 * Not every host knows the media type that compileStreaming demands.
 * @param {string} name
 * @returns {Promise<WebAssembly.Module>}
 */
const compile = async (name) => WebAssembly.compile(await (await download(name)).arrayBuffer());

/**
 * A function that loads at its first call, and again only if that has failed.
 * @template Loaded
 * @param {() => Promise<Loaded>} load
 * @returns {() => Promise<Loaded>}
 */
function once(load) {
  /** @type {Promise<Loaded> | undefined} */
  let loaded;
  return () => {
    loaded ??= load().catch((error) => {
      loaded = undefined;
      throw error;
    });
    return loaded;
  };
}

/** Keeps the worker's script too, so that a new worker needs no network. */
const loadFirst = once(async () => {
  const [solver, script] = await Promise.all([
    compile("lastone.wasm"),
    download("worker.js").then(async (response) => new Blob([await response.text()], { type: "text/javascript" })),
  ]);
  return { solver, script: URL.createObjectURL(script) };
});

/** The solver's imports name the file of the rest, unless it was built whole. */
const loadRest = once(async () => {
  const { solver } = await loadFirst();
  const [name] = WebAssembly.Module.imports(solver).flatMap(({ module }) => /^rest-\d+/.exec(module) ?? []);
  if (name) rest = await compile(`${name}.wasm`);
  // Where a browser allows no service worker, the page works offline until it is closed.
  navigator.serviceWorker?.register("offline.js").catch(() => {});
});

/** @type {Send} */
export async function send(route, question, signal, onProgress) {
  const { solver, script } = await loadFirst();
  signal.throwIfAborted();
  const worker = idle.pop() ?? new Worker(script);
  return new Promise((resolve) => {
    // A worker at work reads no messages, and static hosts do not allow the shared memory that a flag would need.
    const cancel = () => worker.terminate();
    signal.addEventListener("abort", cancel);
    worker.onmessage = ({ data: { progress, needsRest, json, bytes } }) => {
      if (progress) return onProgress(progress);
      signal.removeEventListener("abort", cancel);
      if (needsRest) {
        worker.terminate();
        return resolve(loadRest().then(() => send(route, question, signal, onProgress)));
      }
      // Until the first answer is in, it has the network to itself. A failure shows at the question that needs the rest.
      if (route === "solve") loadRest().catch(() => {});
      if (idle.length < IDLE && bytes < LARGE) idle.push(worker);
      else worker.terminate();
      resolve(JSON.parse(json));
    };
    worker.onerror = (event) => {
      event.preventDefault();
      worker.terminate();
      const help = "the browser may have run out of memory; the installed program goes further";
      resolve({ error: { kind: "undecided", message: "the solver broke off", help } });
    };
    worker.postMessage({ solver, rest, request: `${route} ${JSON.stringify(question)}` });
  });
}

export const UNREACHABLE = "the solver could not be downloaded";
