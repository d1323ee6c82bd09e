// The scripts that the first answer does not need. They are fetched once it is in, or as soon as one is wanted.

import { update } from "./state.js";

/**
 * @typedef {object} Late
 * @property {typeof import("./check.js")} check
 * @property {typeof import("./editor.js")} editor
 * @property {typeof import("./finder.js")} finder
 * @property {typeof import("./methods.js")} methods
 * @property {typeof import("./pieces.js")} pieces
 */

/** @type {Partial<Late>} */
const loaded = {};
/** @type {Set<string>} */
const requested = new Set();

/**
 * The script of that name, or nothing until it has come and the page is drawn again.
 * @template {keyof Late} Name
 * @param {Name} name
 * @returns {Late[Name] | undefined}
 */
export function late(name) {
  if (!requested.has(name)) {
    requested.add(name);
    import(`./${name}.js`).then(
      (script) => {
        loaded[name] = script;
        update({});
      },
      () => requested.delete(name),
    );
  }
  return loaded[name];
}

/**
 * Fetches them all, so that an open page has the files of one release and needs the network no more.
 * @returns {void}
 */
export function loadTheRest() {
  for (const name of /** @type {const} */ (["check", "editor", "finder", "methods", "pieces"])) late(name);
}
