// Building the page. Text only ever becomes a text node, so nothing that a game says can become markup.

const SVG_TAGS = new Set(["svg", "g", "path", "line", "rect", "circle", "text"]);
const HANDLERS = ["onclick", "oninput", "onchange", "onkeydown", "onscroll"];

/** An element. Attributes and children that are false, null or undefined are left out. */
export function h(tag, attributes = {}, ...children) {
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(name)) element[name] = value;
    else if (isGiven(value)) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter(isGiven));
  return element;
}

function isGiven(value) {
  return value !== false && value !== null && value !== undefined;
}

/** Replaces the element that has this one's id. If the focus goes with it, the nearest control that is left gets it. */
export function redraw(fresh) {
  const around = [];
  for (let node = document.activeElement; node && node !== document.body; node = node.parentElement) around.push(node);
  patch(document.getElementById(fresh.id), fresh);
  for (const box of document.querySelectorAll(".scrolls")) markMore(box);
  if (!around.length || (around[0].isConnected && !around[0].disabled)) return;
  const controls = around.flatMap((node) => (node.isConnected ? [...node.querySelectorAll("button:enabled, a")] : []));
  controls[0]?.focus({ preventScroll: true });
}

/** Makes one node like another, keeping the elements that stay: the focus, and a slider under the finger. */
function patch(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.id !== fresh.id) return old.replaceWith(fresh);
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  const chosen = fresh.value;
  patchAttributes(old, fresh);
  const before = [...old.childNodes];
  const after = [...fresh.childNodes];
  for (const [i, child] of after.entries()) {
    if (before[i]) patch(before[i], child);
    else old.append(child);
  }
  for (const child of before.slice(after.length)) child.remove();
  if (old.matches("input, select") && old.value !== chosen) old.value = chosen;
  if (old.type === "checkbox") old.checked = fresh.checked;
}

function patchAttributes(old, fresh) {
  // Whether details are open is the reader's business.
  const names = [...old.getAttributeNames(), ...fresh.getAttributeNames()].filter((name) => name !== "open");
  for (const name of names) {
    const value = fresh.getAttribute(name);
    if (value === null) old.removeAttribute(name);
    else if (value !== old.getAttribute(name)) old.setAttribute(name, value);
  }
  for (const name of HANDLERS) old[name] = fresh[name];
}

export function card(id, heading, ...children) {
  return h("section", { id, class: "card" }, heading && h("h3", {}, heading), children);
}

export function aside(text) {
  return text ? h("p", { class: "aside" }, withCode(text)) : null;
}

/** A text in which what stands between backticks is set as code. */
export function withCode(text) {
  return text?.split(/`([^`]*)`/).map((part, i) => (i % 2 ? h("code", {}, part) : part));
}

/** A box that scrolls sideways, and says so while there is more to the right. */
export function scrolling(attributes, table) {
  const box = h("div", { class: "scrolls", onscroll: (event) => markMore(event.target), ...attributes }, table);
  return [box, h("p", { class: "aside more", "aria-hidden": "true" }, "More to the right →")];
}

function markMore(box) {
  box.toggleAttribute("data-more", box.scrollLeft + box.clientWidth < box.scrollWidth - 1);
}

/** A table. The first cell of each row names it. */
export function listing(header, rows) {
  const head = header.map((text) => h("th", { scope: "col" }, text));
  const body = rows.map(([name, ...cells]) =>
    h("tr", {}, [h("th", { scope: "row" }, name), ...cells.map((cell) => h("td", {}, cell))]),
  );
  const table = h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body));
  return scrolling({ tabindex: 0, role: "group", "aria-label": header.join(", ") }, table);
}
