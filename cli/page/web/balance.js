// The view of many matchups: a heat map over the sides, lines or bars over a setting, or a search for a handicap.

import { address, change, linkTo } from "./address.js";
import { barChart, heatMap, lineChart } from "./charts.js";
import { button, field, list, numberIn, ruleControls, sideControls, sidesOf, stepper, textBox } from "./controls.js";
import { aside, card, h, listing } from "./dom.js";
import { cleared, keysOf, rulesInForce } from "./rules.js";

const MODES = { sides: "Compare sides", setting: "Vary a rule", find: "Find a fair game" };
const MOST_COLUMNS = 6; // that each get a picture

function modesOf(game) {
  return Object.keys(MODES).filter((mode) => (mode === "setting" ? game.settings.length || !game.sides : game.sides));
}

/** What the controls are set to: the address, with a default for whatever it leaves out. */
function choicesFor(game) {
  const modes = modesOf(game);
  const setting =
    game.settings.find(({ name }) => name === address().vary) ??
    game.settings.find(({ values }) => values.length > 1) ??
    game.settings[0];
  const values = setting?.values.filter(Boolean) ?? [];
  const sweep = (side) => game.sweeps[0] ?? sidesOf(game)[side];
  return {
    as: sweep("a"),
    bs: sweep("b"),
    values: (setting?.kind === "count" ? values.toSorted((x, y) => (Number(x) || 0) - (Number(y) || 0)) : values)
      .slice(0, 8)
      .join(","),
    show: "",
    column: "over_by_10",
    chance: "60",
    minutes: "10",
    pace: "10",
    ...address(),
    vary: setting?.name,
    mode: modes.includes(address().mode) ? address().mode : modes[0],
  };
}

function columnOf({ show, column }) {
  return show === "other" ? column : show;
}

/** A chance in percent, whether it is typed as 60, 60%, 0.6 or 3/5. */
function percentIn(text) {
  const [top, bottom = 1] = text.replace("%", "").split("/").map(numberIn);
  const isShare = !text.includes("%") && (top < 1 || text.includes("/"));
  return +((isShare ? 100 : 1) * (top / bottom)).toPrecision(12);
}

function balanceQuestion(game) {
  const { mode, as, bs, vary, values, chance, minutes, pace, ...choices } = choicesFor(game);
  const show = columnOf(choices);
  if (mode === "find")
    return {
      a: as,
      b: bs,
      chance: `${percentIn(chance) || chance.replace("%", "")}%`,
      minutes,
      pace,
      ...rulesInForce(),
    };
  const across = mode === "sides" ? { a: as, b: bs } : { ...sidesOf(game), ...(vary && { vary, values }) };
  const rules = rulesInForce(across.vary ? keysOf(game, vary) : []);
  return { ...across, ...(show && { show }), ...(show.includes("minutes") && { pace }), ...rules };
}

function setter(name) {
  return (value) => change({ [name]: value });
}

function sweepField(name, label, value, sweeps) {
  const examples = sweeps.map((sweep) => button(sweep, () => change({ [name]: sweep })));
  return field(name, label, [
    textBox(name, value, setter(name)),
    sweeps.length > 1 && h("div", { class: "examples" }, examples),
  ]);
}

function numberField(name, label, choices, most, read = numberIn) {
  return field(name, label, stepper(name, label, choices[name], setter(name), { least: 1, most, read }));
}

function columnFields(choices, columns) {
  const options = [["", "Who wins"], ...columns, ["other", "Another column…"]];
  const others = "Such as over_by_10, score_at_least_20, or one of the game's own outcomes.";
  const column = field("column", "Column", textBox("column", choices.column, setter("column")), others);
  return [
    field("show", "Show", list("show", choices.show, options, setter("show"))),
    h("div", { hidden: choices.show !== "other" }, column),
    h(
      "div",
      { hidden: !columnOf(choices).includes("minutes") },
      numberField("pace", "Seconds for a round", choices, 60),
    ),
  ];
}

function balanceControls(game, catalogue, { lacks = game.lacks }) {
  const columns = Object.entries(catalogue.columns).filter(([name]) => !lacks.includes(name));
  const choices = choicesFor(game);
  const { mode, vary } = choices;
  const modes = modesOf(game).map((each) =>
    button(MODES[each], () => change({ mode: each }), { "aria-pressed": String(each === mode) }),
  );
  const lists = game.cards.length ? "A * stands for each card in turn." : "A range such as 1..8.";
  const sweeps = [
    sweepField("as", mode === "find" ? "The child's sides (A)" : "A's sides", choices.as, game.sweeps),
    sweepField("bs", mode === "find" ? "The parent's sides (B)" : "B's sides", choices.bs, game.sweeps),
    aside(`${lists} Join several with /.`),
  ];
  const names = game.settings.map(({ name }) => [name, name]);
  const setVaried = (name) => change({ vary: name, values: null });
  const fields = {
    sides: () => [columnFields(choices, columns), sweeps],
    setting: () => [
      vary && field("vary", "Rule", list("vary", vary, names, setVaried)),
      vary && field("values", "Values", textBox("values", choices.values, setter("values")), "Such as 1,2,5 or 1..8."),
      columnFields(choices, columns),
      sideControls(game),
    ],
    find: () => [
      numberField("chance", "The child should win about (%)", choices, 99, percentIn),
      numberField("minutes", "19 games in 20 should end within (minutes)", choices, 60),
      numberField("pace", "Seconds for a round", choices, 60),
      sweeps,
    ],
  };
  return [
    h("div", { class: "modes" }, modes),
    h("div", { id: `mode-${mode}` }, fields[mode]()),
    ruleControls(game, mode === "setting" && vary ? [vary] : []),
  ];
}

function linkToOdds(game, { keys: { a = null, b = null, ...varied } }) {
  const others = cleared(Object.keys(varied).flatMap((name) => keysOf(game, name)));
  const rules = Object.entries(varied).map(([name, value]) => [`rule.${name}`, value]);
  return linkTo({ view: "odds", a, b, moves: null, ...others, ...Object.fromEntries(rules) });
}

function rowsAsList({ keys, columns }, rows, linkOf) {
  const differs = (key) => rows.some((row) => row.keys[key] !== rows[0].keys[key]);
  const varied = Object.keys(keys).filter((key) => key !== "a" && key !== "b");
  const sides = Object.keys(keys).filter((key) => !varied.includes(key));
  const named = (of) => [(sides.some(differs) || !varied.length ? sides : []).map(of).join(" v "), ...varied.map(of)];
  const name = (of) => named(of).filter(Boolean).join(", ");
  const line = (row) => [
    h("a", { href: linkOf(row) }, name((key) => row.keys[key]) || "This game"),
    ...columns.map(({ name }) => row.cells[name].text),
  ];
  const corner = name((key) => keys[key]) || "Game";
  return listing([corner, ...columns.map(({ heading }) => heading)], rows.map(line));
}

function picture({ layout, series, axis }, column, everyRow, linkOf) {
  if (layout === "grid") {
    return series.map(({ name, rows }) => [name && h("h4", {}, name), heatMap(rows, column, everyRow, linkOf)]);
  }
  if (axis.at && Object.keys(axis.at).length > 2) return lineChart(series, column, axis);
  const nameOf = (row) => `${axis.name}: ${row.keys[axis.key]}`;
  return series.map(({ name, rows }) => [name && h("h4", {}, name), barChart(rows, column, nameOf, linkOf)]);
}

function download(csv) {
  const href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
  h("a", { href, download: "balance.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const balanceView = {
  title: "Balance",
  question: balanceQuestion,
  controls: balanceControls,
  isAnswered: (answer) => "series" in answer,
  notes: (answer) => answer.notes,
  show(answer, game, isCurrent) {
    const linkOf = (row) => linkToOdds(game, row);
    const { layout, columns, series, remark, csv, hasBounds } = answer;
    const rows = series.flatMap((each) => each.rows);
    const drawn = layout === "list" || columns.length > MOST_COLUMNS ? [] : columns;
    const isListed = layout !== "grid" || !drawn.length;
    return [
      drawn.map((column, i) => card(`column-${i}`, column.caption, picture(answer, column, rows, linkOf))),
      isListed && card("rows", null, remark && h("p", {}, remark), rowsAsList(answer, rows, linkOf)),
      hasBounds && aside("Some figures come from proven bounds, and every digit shown is right."),
      h(
        "div",
        { class: "actions" },
        button("Download as CSV", () => download(csv), { disabled: !isCurrent }),
        aside("Tap any matchup for its exact odds."),
      ),
    ];
  },
};
