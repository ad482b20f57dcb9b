// The controls. Which ones a game gets is read from what it declares.

import { address, change } from "./address.js";
import { aside, h } from "./dom.js";
import { cleared, isChanged, isSplit, keysOf, rulesInForce, setRule, valueInUse } from "./rules.js";

const MOST_CARDS = 6;
const SLIDER_END = 20;

let slid = {}; // the slider that was last moved, whose end must not move under the finger

export function button(text, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, text);
}

export function field(id, label, control, meaning) {
  return h("div", { class: "field" }, h("label", { for: id }, label), control, aside(meaning));
}

/** A list of [value, text] to pick from. */
export function list(id, value, options, set) {
  const known = options.some(([each]) => each === value) ? options : [...options, [value, value]];
  const items = known.map(([each, text]) => h("option", { value: each, selected: each === value }, text));
  return h("select", { id, onchange: (event) => set(event.target.value) }, items);
}

export function textBox(id, value, set, attributes = {}) {
  const typing = { autocomplete: "off", autocapitalize: "off", spellcheck: "false", maxlength: 500 };
  return h("input", { id, type: "text", value, oninput: (event) => set(event.target.value), ...typing, ...attributes });
}

/** The number in a text as the solver reads it, or NaN. */
export function numberIn(text) {
  const plain = text.trim().replace(/(?<=\d)[,_ ](?=\d{3}\b)/g, "");
  return /^[-+]?(\d{1,15}(\.\d*)?|\.\d+)$/.test(plain) ? Number(plain) : Number.NaN;
}

/** A number, to type, step or slide. Below 1 it may have a word, such as `off`. What is not understood is kept. */
export function stepper(id, label, value, set, { word, least = 0, most = SLIDER_END, read = numberIn } = {}) {
  const isUnread = Number.isNaN(read(value)) && !["", word].includes(value.trim());
  const number = read(value) || 0;
  const setNumber = (to) => set(word && to < 1 ? word : String(+Math.max(to, Math.min(least, number)).toPrecision(15)));
  const max = Math.max(most, number, slid.id === id ? slid.max : 0);
  const slide = (event) => {
    slid = { id, max };
    setNumber(Number(event.target.value));
  };
  return h(
    "div",
    { class: "stepper" },
    button("−", () => setNumber(number - 1), { "aria-label": `${label}: one less`, disabled: isUnread }),
    textBox(id, value, set, { inputmode: word || least < 0 ? null : "numeric" }),
    button("+", () => setNumber(number + 1), { "aria-label": `${label}: one more`, disabled: isUnread }),
    h("input", { type: "range", min: least, max, value: number, "aria-label": label, oninput: slide }),
  );
}

/** A slider should reach well past the usual value. */
function reachOf(usual) {
  return Math.max(SLIDER_END, 2 * Number(usual) || 0);
}

export function sidesOf(game) {
  return game.sides ? { a: address().a ?? game.sides[0], b: address().b ?? game.sides[1] } : {};
}

export function sideControls(game) {
  return Object.entries(sidesOf(game)).map(([side, value], i) => {
    const label = `Side ${side.toUpperCase()}`;
    const set = (text) => change({ [side]: text, moves: null });
    let control = textBox(side, value, set);
    if (game.cards.length) control = [control, squad(label, value, game.cards, set)];
    else if (game.dice.length) control = [control, hand(side, label, value, game.dice, set)];
    else if (game.counts) control = stepper(side, label, value, set, { most: reachOf(game.sides[i]) });
    return h("div", { class: `field side ${side}` }, h("label", { for: side }, label), control);
  });
}

function squad(label, value, cards, set) {
  const signs = (value.match(/10|[^\s,]/g) ?? []).map((sign) => (sign.toUpperCase() === "T" ? "10" : sign));
  const isRead = signs.every((sign) => /^(10|[2-9JQKAX?])$/i.test(sign));
  const held = isRead ? signs : [];
  const face = (text, cardsThen, action, disabled) =>
    button(text, () => set(cardsThen.join(" ")), { "aria-label": `${label}: ${action} ${text}`, disabled });
  const taken = held.map((text, i) =>
    face(text === "x" ? text : text.toUpperCase(), held.toSpliced(i, 1), "remove", false),
  );
  const pack = cards.map((text) =>
    face(text, [...(isRead ? held : [value.trim()]), text], "add", held.length >= MOST_CARDS),
  );
  return [
    h("div", { class: "held" }, taken, aside(held.length ? "Tap a card to put it back." : "Tap cards below.")),
    h("div", { class: "pack" }, pack),
  ];
}

/** The dice of a hand such as `6d6+d12`, by kind; or null if it is written otherwise. A plain number counts d6. */
function diceIn(value) {
  const held = new Map();
  for (const term of value.toLowerCase().split("+")) {
    const [, number, kind = "d6"] = term.trim().match(/^([\d,_]*)(d\d[\d:]*)?$/) ?? [];
    const count = number === "" ? Number(Boolean(term.trim())) : numberIn(number ?? "");
    if (Number.isNaN(count)) return null;
    if (term.trim()) held.set(kind, (held.get(kind) ?? 0) + count);
  }
  return held;
}

function hand(side, label, value, kinds, set) {
  const held = diceIn(value) ?? new Map();
  const setCount = (kind, number, dice = held) => {
    const terms = [...new Map(dice).set(kind, number || 0)];
    set(terms.map(([die, count]) => `${count === 1 ? "" : count}${die}`).join("+"));
  };
  // A kind stays at 0 until a die is added, or the sliders would shift under the finger.
  const stillHeld = [...held].filter(([, count]) => count > 0);
  const add = (kind) =>
    diceIn(value) ? setCount(kind, (held.get(kind) ?? 0) + 1, stillHeld) : set(`${value.trim()}+${kind}`);
  const counts = [...held].map(([kind, count]) => {
    const id = `${side}-${kind}`;
    const control = stepper(id, `${label}, ${kind}`, String(count), (text) => setCount(kind, numberIn(text)));
    return h("div", { class: "kind" }, h("label", { for: id }, kind), control);
  });
  const more = kinds.map((kind) => button(`+${kind}`, () => add(kind), { "aria-label": `${label}: add a ${kind}` }));
  return [h("div", { class: "pack dice" }, more), h("div", {}, counts)];
}

function settingControl(setting, name, value, set) {
  const id = `rule.${name}`;
  const usual = setting.values[0];
  if (setting.kind === "list") {
    const options = setting.values.map((each) => [each, each]);
    return list(id, value, options, set);
  }
  if (setting.kind === "count") {
    const word = /^-?\d*$/.test(usual) ? null : usual;
    const least = Number(usual) <= 0 ? -reachOf(-usual) : 0; // such as a bonus
    return stepper(id, name, value, set, { word, least, most: reachOf(usual) });
  }
  const examples = setting.values.map((each) => h("option", { value: each }));
  return [textBox(id, value, set, { list: `${id}.list` }), h("datalist", { id: `${id}.list` }, examples)];
}

function settingField(game, setting) {
  const { name, meaning } = setting;
  const [a, b] = ["a", "b"].map((side) => valueInUse(game, setting, side));
  const set = (...values) => setRule(game, setting, ...values);
  const own = (each, value, setOne) => field(`rule.${each}`, each, settingControl(setting, each, value, setOne));
  const fields = isSplit(setting)
    ? [own(`${name}-a`, a, (text) => set(text, b)), own(`${name}-b`, b, (text) => set(a, text))]
    : own(name, a, set);
  const onchange = () => (isSplit(setting) ? set(a) : set(a, b));
  const toggle = h("input", {
    type: "checkbox",
    checked: isSplit(setting),
    onchange,
    "aria-label": `${name}: by side`,
  });
  return h(
    "div",
    { class: "setting" },
    setting.perSide && h("label", { class: "toggle" }, toggle, "by side"),
    h("div", {}, fields),
    aside(meaning),
  );
}

/** The controls of all rules but those named, and any that decide the same. */
export function ruleControls(game, leftOut = []) {
  const hidden = leftOut.flatMap((name) => keysOf(game, name));
  const settings = game.settings.filter(({ name }) => !hidden.includes(`rule.${name}`));
  const changed = settings.filter((setting) => isChanged(game, setting)).length;
  const given = Object.keys(rulesInForce(hidden));
  // A designer came to change the rules; a player seldom does.
  const open = game.name.includes(".") || given.length > 0;
  return h(
    "details",
    { id: `rules-of-${game.name}`, open, hidden: !settings.length && !given.length },
    h("summary", {}, changed ? `Rules (${changed} changed)` : "Rules"),
    settings.map((setting) => settingField(game, setting)),
    button("Back to the usual rules", () => change({ ...cleared(given), moves: null }), { disabled: !given.length }),
  );
}
