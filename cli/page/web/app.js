// The page as a whole: the address gives a question, the solver an answer, and the two together what is drawn.

import { address, change, linkTo, whenChanged } from "./address.js";
import { balanceView } from "./balance.js";
import { field, list } from "./controls.js";
import { aside, h, redraw, withCode } from "./dom.js";
import { oddsView } from "./odds.js";
import { Asker, Browser, Server } from "./solver.js";
import { tableView } from "./table.js";

const VIEWS = { odds: oddsView, balance: balanceView, table: tableView };
const data = JSON.parse(document.getElementById("data").textContent);
const solver = data.browser ? new Browser(data.browser, draw) : new Server();
const asker = new Asker(solver);

let catalogue = data.catalogue;
let asked = { answer: {} }; // the newest question, with what has come of its answer
let shown = asked; // the last that had anything to show, which stays until the newest has

function viewName() {
  return Object.hasOwn(VIEWS, address().view ?? "") ? address().view : "odds";
}

function chosenGame() {
  const { games } = catalogue;
  const name = address().game ?? games.find((game) => viewName() !== "table" || game.table).name;
  const file = name.split(":")[0];
  const fault = `This page has no game "${name}". Pick one from the list.`;
  const near = games.find((game) => game.name.split(":")[0] === file && (game.fault || name === file));
  return games.find((game) => game.name === name) ?? near ?? { name, title: name, fault };
}

function ask(isAfresh = false) {
  const game = chosenGame();
  const view = VIEWS[viewName()];
  const question = { view: viewName(), game: game.name, ...(game.fault ? {} : view.question(game)) };
  const text = JSON.stringify(question);
  const isAnswered = text === asked.text && !isAfresh && !asked.answer.error && !solver.failure;
  if (game.fault || text === JSON.stringify(data.first?.question)) {
    asked = shown = { text, view, game, answer: game.fault ? { error: game.fault, done: true } : data.first.answer };
  } else if (!isAnswered) {
    const job = { text, view, game, answer: {} };
    asked = job;
    asker.ask(question, (message) => receive(job, message));
  }
  draw();
}

function receive(job, message) {
  Object.assign(job.answer, message);
  const isOfUse = job === asked || (!asked.answer.done && job.view === asked.view && !job.answer.error);
  if (isOfUse && (job.answer.done || job.view.isAnswered(job.answer))) {
    // The slower parts of the last answer keep their place for a moment, or the page would jump at every change.
    if (job !== shown && !job.answer.done) setTimeout(() => show(job), 60);
    else show(job);
  }
  draw();
}

function show(job) {
  if (job === asked || shown !== asked) shown = job;
  draw();
}

function pickGame(name) {
  const cleared = Object.keys(address()).map((key) => [key, null]);
  change({ ...Object.fromEntries(cleared), view: viewName(), game: name });
}

function header(game) {
  const tabs = Object.entries(VIEWS).map(([name, { title }]) =>
    h("a", { href: linkTo({ view: name, game: game.name }), "aria-current": name === viewName() && "page" }, title),
  );
  const name = h("h1", {}, "markov", h("span", {}, "exact odds for dice games"));
  return h("header", {}, name, h("nav", { "aria-label": "Views" }, tabs));
}

function controls(game) {
  const games = catalogue.games.map(({ name, title }) => [name, name.includes(".") ? `${title} (${name})` : title]);
  const answer = shown.game?.name === game.name ? shown.answer : {};
  const readings = game.readings?.map((reading) => h("li", {}, reading));
  return h(
    "section",
    { id: "controls", "aria-label": "The question" },
    field("game", "Game", list("game", game.name, games, pickGame)),
    h("div", { id: `controls-${viewName()}` }, !game.fault && VIEWS[viewName()].controls(game, catalogue, answer)),
    h(
      "details",
      { hidden: !game.brief },
      h("summary", {}, "How it is played"),
      aside(game.brief),
      h("ul", {}, readings),
    ),
  );
}

function status() {
  const { done, progress } = asked.answer;
  const text = solver.isLoading ? "Loading Python, for further answers…" : !done && "Working…";
  const bar = h("progress", { value: solver.isLoading ? null : progress, "aria-label": "Progress" });
  return h("div", { id: "status", role: "status" }, text && h("div", {}, text, bar));
}

function answerSection() {
  const { view, game, answer } = shown;
  const isCurrent = shown === asked;
  const isShown = view === asked.view && game?.name === asked.game?.name && view?.isAnswered(answer);
  const notes = isShown ? [...new Set(view.notes(answer))] : [];
  const trouble = asked.answer.error ?? asked.answer.trouble ?? solver.failure ?? solver.trouble;
  const content = isShown && [
    h("h2", {}, answer.title ?? game.title),
    h(
      "div",
      { id: "notes" },
      notes.map((note) => h("p", { class: "note" }, h("b", {}, "Note: "), withCode(note))),
    ),
    view.show(answer, game, isCurrent),
    aside(answer.goal && `Goal: ${answer.goal}`),
    aside(answer.rules && `Rules: ${answer.rules}`),
  ];
  const state = { class: !isCurrent && "stale", "aria-busy": String(!(isCurrent && answer.done)) };
  return [
    h(
      "div",
      { id: "results" },
      h("p", { id: "message", role: "alert" }, withCode(trouble)),
      h("section", { id: "answer", "aria-label": "The answer", ...state }, content),
    ),
    // On a phone the answer is below the controls, so its gist stays in sight.
    h(
      "div",
      { id: "gist", class: trouble ? "trouble" : state.class, "aria-live": trouble ? "off" : "polite" },
      trouble ? withCode(trouble) : isShown && view.gist?.(answer),
    ),
  ];
}

function draw() {
  const game = chosenGame();
  const isPlaying = viewName() === "table" && "moves" in address();
  const main = h("main", { class: isPlaying && "playing" }, controls(game), answerSection());
  redraw(h("div", { id: "app" }, header(game), status(), main));
}

/** Asks for the games, and for the answer, anew whenever a file has been saved. */
async function watchTheFiles(known, lister) {
  const response = await fetch("stamp").catch(() => null);
  const stamp = response?.ok ? await response.text() : known;
  if (stamp !== known) {
    if (known) ask(true);
    lister.ask({ view: "games" }, (message) => {
      // If the list cannot be had just now, the old controls stay, and the answer says what is wrong.
      if (!message.games && (!message.error || catalogue !== data.catalogue)) return;
      const failed = data.files.map((name) => ({ name, title: name, fault: message.error }));
      catalogue = message.games ? message : { ...data.catalogue, games: [...failed, ...data.catalogue.games] };
      whenChanged(ask);
      ask();
    });
  }
  setTimeout(() => watchTheFiles(stamp, lister), 500);
}

if (!data.browser && data.files.length) {
  redraw(h("div", { id: "app" }, status()));
  watchTheFiles(null, new Asker(new Server()));
} else {
  whenChanged(ask);
  ask();
}
