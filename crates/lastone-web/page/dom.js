// Describes elements, and brings the document into line with a description.
// Strings only ever become text nodes, so nothing that a user types can become markup.

/**
 * Attributes by name, with these besides: `on…` for events, `--…` for styles, `value` and `checked` for the state of a
 * field, and `keep`, which leaves the children as they are.
 * @typedef {Record<string, unknown>} Properties
 * @typedef {{ tag: string, properties: Properties, children: (View | string)[] }} View
 * @typedef {View | string | false | null | undefined} Child what is absent keeps its place, so its siblings do too
 */

/** @type {WeakMap<Element, Properties>} */
const applied = new WeakMap();

/**
 * @param {string} tag
 * @param {Properties} [properties]
 * @param {(Child | Child[])[]} children
 * @returns {View}
 */
export function h(tag, properties = {}, ...children) {
  return { tag, properties, children: children.flat().map((child) => child || "") };
}

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {Properties} [properties]
 * @returns {View}
 */
export function button(label, onclick, properties = {}) {
  return h("button", { type: "button", onclick, ...properties }, label);
}

/**
 * @param {string} value
 * @param {string} label
 * @returns {View}
 */
export function option(value, label) {
  return h("option", { value }, label);
}

/**
 * @param {string} id
 * @param {string} label for a screen reader
 * @param {Record<string, string>} choices the words for each value
 * @param {string} value
 * @param {(value: string) => void} onChoose
 * @returns {View}
 */
export function menu(id, label, choices, value, onChoose) {
  const options = Object.entries(choices).map(([name, words]) => option(name, words));
  return h("select", { id, "aria-label": label, value, onchange: withValue(onChoose) }, options);
}

/**
 * @param {string} id
 * @param {string} label
 * @param {boolean} checked
 * @param {() => void} onchange
 * @returns {View}
 */
export function checkbox(id, label, checked, onchange) {
  return h("label", { class: "inline" }, h("input", { id, type: "checkbox", checked, onchange }), label);
}

/**
 * A handler that is given the text of its field.
 * @param {(value: string) => void} handle
 * @returns {(event: { target: HTMLInputElement }) => void}
 */
export function withValue(handle) {
  return (event) => handle(event.target.value);
}

/**
 * Changes only what differs, so that focus, selection and scrolling stay.
 * @param {Element} parent
 * @param {(View | string)[]} children
 * @returns {void}
 */
export function patch(parent, children) {
  const nodes = [...parent.childNodes];
  for (const [place, child] of children.entries()) {
    const old = nodes[place];
    const node = typeof child === "string" ? text(old, child) : element(old, child, parent);
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
  }
  for (const extra of nodes.slice(children.length)) extra.remove();
}

/** @type {(old: Node | undefined, data: string) => Node} */
const text = (old, data) => (old instanceof Text && old.data === data ? old : new Text(data));

/**
 * @param {Node | undefined} old
 * @param {View} view
 * @param {Element} parent
 * @returns {Element}
 */
function element(old, { tag, properties: { keep, value, checked, ...properties }, children }, parent) {
  const space = tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI;
  const fits = old instanceof Element && old.localName === tag && old.id === (properties.id ?? "");
  const node = /** @type {HTMLInputElement} */ (fits ? old : document.createElementNS(space, tag));
  const before = applied.get(node) ?? {};
  for (const name of Object.keys({ ...before, ...properties })) {
    if (before[name] !== properties[name]) set(node, name, properties[name]);
  }
  applied.set(node, properties);
  if (!keep) patch(node, children);
  if (value !== undefined && node.value !== value) node.value = `${value}`;
  if (checked !== undefined) node.checked = Boolean(checked);
  return node;
}

/**
 * @param {HTMLElement} node
 * @param {string} name
 * @param {unknown} value
 * @returns {void}
 */
function set(node, name, value) {
  if (name.startsWith("on")) Object.assign(node, { [name]: value ?? null });
  else if (name.startsWith("--")) node.style.setProperty(name, `${value ?? ""}`);
  else if (value === undefined || (value === false && !name.startsWith("aria-"))) node.removeAttribute(name);
  else node.setAttribute(name, `${value}`);
}

/**
 * Makes the buttons of each `.roam` one stop for Tab: the one that has the focus, or else its `.home`.
 * @returns {void}
 */
export function placeTabStops() {
  for (const group of document.querySelectorAll(".roam")) {
    const stop = group.querySelector(":focus") ?? group.querySelector(".home") ?? group.querySelector("button");
    for (const member of group.querySelectorAll("button")) member.tabIndex = member === stop ? 0 : -1;
  }
}

/**
 * Moves the focus within a `.roam` by the arrow keys.
 * @param {KeyboardEvent} event
 * @returns {void}
 */
export function roam(event) {
  const from = event.target;
  if (!(from instanceof HTMLButtonElement) || event.altKey || event.metaKey) return;
  const next = neighbour([...(from.closest(".roam")?.querySelectorAll("button") ?? [])], from, event.key);
  if (!next) return;
  event.preventDefault();
  next.focus();
  placeTabStops();
}

/**
 * @param {HTMLButtonElement[]} buttons
 * @param {HTMLButtonElement} from
 * @param {string} key
 * @returns {HTMLButtonElement | undefined}
 */
function neighbour(buttons, from, key) {
  const index = buttons.indexOf(from);
  if (key === "ArrowLeft") return buttons[index - 1];
  if (key === "ArrowRight") return buttons[index + 1];
  if (key === "Home") return buttons[0];
  if (key === "End") return buttons.at(-1);
  if (key !== "ArrowUp" && key !== "ArrowDown") return undefined;
  const here = from.getBoundingClientRect();
  const others = buttons.map((other) => {
    const { left, top } = other.getBoundingClientRect();
    return { other, ahead: key === "ArrowUp" ? here.top - top : top - here.top, aside: Math.abs(left - here.left) };
  });
  const rows = (/** @type {number} */ pixels) => Math.round(pixels / 8);
  return others.filter(({ ahead }) => ahead > 8).sort((a, b) => rows(a.ahead - b.ahead) || a.aside - b.aside)[0]?.other;
}
