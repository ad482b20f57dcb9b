// Pictures of numbers. Each also has its figures as text, so that colour is never the only signal.

import { h, scrolling } from "./dom.js";

const DASHES = ["", "7 4", "2 4", "10 4 2 4"];
const MOST_LABELS = 7;

function widthOf(share) {
  return `width: ${(100 * share).toFixed(3)}%`;
}

function colourOf(side) {
  return side === "a" || side === "b" ? side : "other";
}

/** What stands beside a rounded figure: its fraction, or else its proven bounds. */
export function exactly({ exact, low, high }) {
  if (exact === null) return h("span", { class: "exact bounds" }, `proven between ${low} and ${high}`);
  if (exact.length <= 30) return h("span", { class: "exact" }, exact.includes("/") && `exactly ${exact}`);
  return h("details", { class: "exact" }, h("summary", {}, "the exact fraction"), h("code", {}, exact));
}

/** One bar, shared among the outcomes. */
export function gauge(odds) {
  const parts = odds.map(({ side, chance }) => h("span", { class: colourOf(side), style: widthOf(chance.decimal) }));
  return h("div", { class: "gauge", "aria-hidden": "true" }, parts);
}

export function chancesInBrief(odds) {
  const figures = odds.slice(0, 4).map(({ name, chance }) => h("span", {}, `${name} `, h("b", {}, chance.text)));
  return [h("div", { class: "brief" }, figures), gauge(odds)];
}

export function chancesInFull(odds) {
  return odds.map(({ side, name, chance }) =>
    h(
      "div",
      { class: odds.length > 4 ? "outcome small" : "outcome" },
      h("span", { class: "name" }, name),
      h("b", { class: "figure" }, chance.text),
      gauge([{ side, chance }]),
      exactly(chance),
    ),
  );
}

export function histogram(bars, unit) {
  const tallest = Math.max(...bars.map(({ share }) => share)) || 1;
  const every = Math.ceil(bars.length / MOST_LABELS);
  const columns = bars.map(({ first, last, share }, i) => {
    const title = `${unit} ${first === last ? first : `${first} to ${last}`}: about ${(100 * share).toPrecision(2)}%`;
    const bar = h("span", { class: "bar", style: `height: ${(100 * share) / tallest}%` });
    return h("div", { title }, bar, i % every === 0 && h("span", { class: "tick" }, first));
  });
  const isWide = bars.some(({ first, last }) => first !== last);
  const label = columns.map((column) => column.title).join("; ");
  const caption = `${unit}. The tallest bar is about ${(100 * tallest).toPrecision(2)}% of games.`;
  const picture = h(
    "div",
    { class: isWide ? "histogram wide" : "histogram", role: "img", "aria-label": label },
    columns,
  );
  return h("figure", {}, picture, h("figcaption", {}, caption));
}

function rangeOf(rows, column) {
  const values = rows.map((row) => row.cells[column.name].decimal).filter((value) => value !== null);
  return [Math.min(0, ...values), Math.max(0, ...values)];
}

/** Two colours, where a half is even; or else one, from pale to strong. */
function shadeOf(value, column, [least, most]) {
  if (value === null) return null;
  const isForA = value >= 0.5 === (column.name === "win_a");
  const [colour, strength] = column.isEvenAtHalf
    ? [isForA ? "a" : "b", Math.abs(2 * value - 1)]
    : ["other", (value - least) / (most - least || 1)];
  return `background: color-mix(in oklab, var(--${colour}) ${(58 * strength).toFixed(1)}%, var(--card))`;
}

/** Arrow keys move among the cells, so that Tab need not visit each. */
function moveAmongCells(event) {
  const [down, on] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
  const cell = event.target.closest("td");
  if (down === undefined || !cell) return;
  event.preventDefault();
  const row = event.currentTarget.rows[cell.parentElement.rowIndex + down];
  row?.cells[cell.cellIndex + on]?.querySelector("a")?.focus();
}

export function heatMap(rows, column, everyRow, linkOf) {
  const range = rangeOf(everyRow, column);
  const byA = Map.groupBy(rows, (row) => row.keys.a);
  const cell = (row) => {
    const { decimal, text } = row.cells[column.name];
    const label = `${row.keys.a} against ${row.keys.b}: ${text}`;
    const link = h("a", { href: linkOf(row), "aria-label": label, tabindex: row === rows[0] ? 0 : -1 }, text);
    return h("td", { style: shadeOf(decimal, column, range) }, link);
  };
  const header = byA.get(rows[0].keys.a).map((row) => h("th", { scope: "col" }, row.keys.b));
  const lines = [...byA].map(([a, line]) => h("tr", {}, h("th", { scope: "row" }, a), line.map(cell)));
  const head = h("thead", {}, h("tr", {}, h("th", {}, "A ↓ B →"), header));
  const table = h("table", { class: "heat", onkeydown: moveAmongCells }, head, h("tbody", {}, lines));
  return scrolling({}, table);
}

export function barChart(rows, column, nameOf, linkOf) {
  const [least, most] = rangeOf(rows, column);
  const span = column.isChance ? 1 : most - least || 1;
  return rows.map((row) => {
    const { decimal, text } = row.cells[column.name];
    const style = `${widthOf(Math.abs(decimal) / span)}; margin-left: ${(100 * (Math.min(decimal, 0) - least)) / span}%`;
    const bar = h("div", { class: "gauge" }, h("span", { class: "other", style }));
    return h("a", { class: "outcome small", href: linkOf(row) }, h("span", {}, nameOf(row)), h("b", {}, text), bar);
  });
}

/** Round numbers that cover a range. */
function ticksOver(least, most) {
  const rough = (most - least || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((each) => each * power >= rough);
  const first = Math.floor(least / step);
  const count = Math.max(Math.ceil(most / step) - first, 1) + 1;
  return Array.from({ length: count }, (_, i) => Number(((first + i) * step).toPrecision(12)));
}

export function lineChart(series, column, axis) {
  const [width, height, left, bottom, margin] = [Math.min(640, innerWidth - 56), 260, 52, 40, 14];
  const everyRow = series.flatMap(({ rows }) => rows);
  const ticks = ticksOver(...rangeOf(everyRow, column));
  const places = Object.entries(axis.at).sort((one, other) => one[1] - other[1]);
  const [first, last] = [places[0][1], places.at(-1)[1]];
  const x = (place) => left + ((width - left - margin) * (place - first)) / (last - first || 1);
  const y = (value) => height - bottom - ((height - bottom - margin) * (value - ticks[0])) / (ticks.at(-1) - ticks[0]);
  const rule = (tick) => {
    const text = column.isChance ? `${Number((100 * tick).toPrecision(12))}%` : String(tick);
    return [
      h("line", { x1: left, x2: width - margin, y1: y(tick), y2: y(tick) }),
      h("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, text),
    ];
  };
  const under = (text, at, down) => h("text", { x: at, y: height - bottom + down, "text-anchor": "middle" }, text);
  const labels = places.filter((_, i) => i % Math.ceil(places.length / MOST_LABELS) === 0);
  const stroke = (i) => ({ class: `line line-${i % 5}`, "stroke-dasharray": DASHES[i % DASHES.length] });
  const line = ({ rows }, i) => {
    const known = rows.filter((row) => row.cells[column.name].decimal !== null);
    const points = known.map((row) => [x(axis.at[row.keys[axis.key]]), y(row.cells[column.name].decimal)]);
    points.sort((one, other) => one[0] - other[0]);
    const dots = points.map(([cx, cy]) => h("circle", { cx, cy, r: 3 }));
    return h("g", stroke(i), points.length > 0 && h("path", { d: `M${points.join("L")}` }), dots);
  };
  const key = ({ name }, i) =>
    h("span", {}, h("svg", { width: 34, height: 8 }, h("g", stroke(i), h("path", { d: "M0,4H34" }))), name);
  return [
    h(
      "svg",
      {
        class: "chart",
        viewBox: `0 0 ${width} ${height}`,
        role: "img",
        "aria-label": `${column.caption}, as listed below`,
      },
      ticks.map(rule),
      labels.map(([text, place]) => under(text, x(place), 18)),
      under(axis.name, (left + width) / 2, 36),
      series.map(line),
    ),
    series.length > 1 && h("div", { class: "key" }, series.map(key)),
  ];
}
