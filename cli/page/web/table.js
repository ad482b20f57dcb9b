// The view for a game in progress. The address holds the answers so far, and the solver says what to ask next.

import { address, change, refresh } from "./address.js";
import { chancesInBrief } from "./charts.js";
import { button, ruleControls, sideControls, sidesOf } from "./controls.js";
import { aside, card, h } from "./dom.js";
import { rulesInForce } from "./rules.js";

const MOMENT = 350; // milliseconds after a new prompt, in which a tap is the second half of a double tap

let prompted = { step: null, isNew: false };

/** Whether the prompt after so many answers has only just come. */
function isNew(step) {
  if (step !== prompted.step) {
    const own = { step, isNew: prompted.step !== null };
    prompted = own;
    setTimeout(() => {
      own.isNew = false;
      refresh();
    }, MOMENT);
  }
  return prompted.isNew;
}

function movesSoFar() {
  return (address().moves ?? "").split(".").filter(Boolean);
}

function setMoves(moves) {
  change({ moves: moves.join(".") });
}

function answerButtons({ isRoll, chooser, options }, isOpen) {
  const best = options.filter((each) => each.isBest).length > 1 ? "★ Equal best" : "★ Best";
  const buttons = options.map(({ text, chance, share, isBest }, i) => {
    const mark = isBest && h("b", { class: "mark" }, share ? `★ ${share.text} of the time` : best);
    const worth = chance && h("span", { class: "worth" }, `${chooser.toUpperCase()} wins `, h("b", {}, chance.text));
    // Until the next prompt has come, a second tap would answer a question that nobody has seen.
    const play = () => isOpen && setMoves([...movesSoFar(), i]);
    return button([h("span", { class: "move" }, text), mark, worth], play, {
      class: isBest && "best",
      "aria-disabled": !isOpen && "true",
    });
  });
  const isBest = (each) => each.classList.contains("best");
  buttons.sort((one, other) => isBest(other) - isBest(one));
  return h("div", { id: "answers", class: isRoll ? "pack totals" : "moves" }, buttons);
}

function tableControls(game) {
  const begun = "moves" in address();
  if (!game.table) return [];
  if (begun) return button("Change the sides or the rules", () => change({ moves: null }));
  const begin = () => {
    setMoves([]);
    scrollTo(0, 0);
  };
  const known = { ...game, cards: game.cards.filter((card) => !"x?".includes(card)) };
  return [sideControls(known), ruleControls(game, game.table.ignores), button("Start", begin, { class: "primary" })];
}

export const tableView = {
  title: "At the table",
  question: (game) => ({ ...sidesOf(game), ...rulesInForce(), moves: address().moves ?? "" }),
  controls: tableControls,
  isAnswered: (answer) => "prompt" in answer,
  notes: () => [],
  show({ held, odds, prompt, history }, game, isCurrent) {
    const sides = held.map((text, i) =>
      h("div", { class: `side ${"ab"[i]}` }, h("span", {}, "AB"[i]), h("b", {}, text)),
    );
    const undo = button("Undo", () => setMoves(movesSoFar().slice(0, -1)), { disabled: !history.length });
    const restart = button("Start again", () => setMoves([]), { disabled: !history.length });
    const past = history
      .map(([asked, answer]) => h("li", {}, asked.endsWith("?") ? `${asked} ` : `${asked}: `, h("b", {}, answer)))
      .reverse();
    return [
      h("div", { class: "actions" }, undo, restart), // above all that changes in height
      card("standing", null, h("div", { class: "holdings" }, sides), chancesInBrief(odds)),
      card("prompt", prompt.text, answerButtons(prompt, !isNew(history.length) && isCurrent)),
      past.length > 0 && card("history", "So far", h("ol", { reversed: true }, past)),
      aside(game.table?.assumes),
    ];
  },
};
