// The view of one matchup: who wins, how long it takes, any score, and what is left.

import { chancesInBrief, chancesInFull, exactly, histogram } from "./charts.js";
import { ruleControls, sideControls, sidesOf } from "./controls.js";
import { aside, card, h, listing } from "./dom.js";
import { rulesInForce } from "./rules.js";

function figure(name, number, unit) {
  const isBare = !unit || number.text === "infinite";
  const text = isBare ? number.text : `${number.text} ${unit}${number.text === "1" ? "" : "s"}`;
  return h("div", { class: "outcome plain" }, h("span", {}, name), h("b", { class: "figure" }, text), exactly(number));
}

function spread({ bars, percentiles, spread: deviation }, unit, words) {
  const known = Object.entries(percentiles).filter(([, value]) => value !== null);
  const shares = known.map(([percent]) => `${percent}%`);
  const values = known.map(([, value]) => value.exact ?? value.toLocaleString("en"));
  return [
    bars.length > 1 && histogram(bars, unit),
    shares.length > 0 && listing(["Of games", ...shares], [[words, ...values]]),
    deviation !== null && aside(`The standard deviation is ${deviation}.`),
  ];
}

function whatIsLeft({ positions, more, left_given_win: means }, unit) {
  const rows = positions.map(({ name, a, b, chance }) => [name, a || "–", b || "–", chance.text]);
  const amount = (text) => `${text} ${text === "1" ? ({ dice: "die", troops: "troop" }[unit] ?? unit) : unit}`.trim();
  const winners = Object.entries(means).filter(([, mean]) => mean);
  return [
    listing(["Result", "A has", "B has", "Chance"], rows),
    more > 0 && aside(`And ${more.toLocaleString("en")} less likely.`),
    aside(
      winners
        .map(([side, { text }]) => `When ${side.toUpperCase()} wins, it has ${amount(text)} left on average.`)
        .join(" "),
    ),
  ];
}

export const oddsView = {
  title: "Odds",
  question: (game) => ({ ...sidesOf(game), ...rulesInForce() }),
  controls: (game) => [sideControls(game), ruleControls(game)],
  isAnswered: (answer) => "odds" in answer,
  notes: (answer) => [answer, answer.score, answer.length, answer.left].flatMap((part) => part?.notes ?? []),
  gist: ({ odds, score }) =>
    score ? h("div", { class: "brief" }, "Mean score", h("b", {}, score.mean.text)) : chancesInBrief(odds),
  show({ odds, rounds, unit, score, scoreError, length, lengthError, left, leftError }) {
    const scored = score && [figure("Mean score", score.mean), spread(score, "Score", "score at most")];
    const lasting = length && spread(length, "Rounds", "over by round");
    return [
      card("chances", "Chances", chancesInFull(odds)),
      (score || scoreError) && card("score", "Score", scored, aside(scoreError)),
      card("length", "Length", figure("Mean length", rounds.mean, "round"), lasting, aside(lengthError)),
      left?.positions.length > 0 && card("left", "What is left", whatIsLeft(left, unit)),
      leftError && card("left", "What is left", aside(leftError)),
    ];
  },
};
