// The address holds the whole state of the page, so that reload, Back and links need no code of their own.

const QUICK_CHANGES = 700; // milliseconds, within which changes of one control make one step of the history

let current = read();
let last = { names: "", time: 0 };
let writing;
let listener;

function read() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function address() {
  return current;
}

function withChanges(changes) {
  return Object.fromEntries(Object.entries({ ...current, ...changes }).filter(([, value]) => value !== null));
}

/** A link to the page with some values changed. A value of null is removed. */
export function linkTo(changes) {
  return `#${new URLSearchParams(withChanges(changes))}`;
}

export function change(changes) {
  const names = Object.keys(changes).join();
  const box = document.activeElement?.type === "text" ? document.activeElement : null;
  const goesOn = box ? box === last.box : Date.now() - last.time <= QUICK_CHANGES; // typing is one step, however slow
  const isNewStep = names !== last.names || names === "moves" || !goesOn;
  const link = linkTo(changes);
  clearTimeout(writing);
  if (isNewStep) {
    history.replaceState(null, "", linkTo({}));
    history.pushState(null, "", link);
  } else {
    // Browsers refuse to rewrite the address as often as a slider moves.
    writing = setTimeout(() => history.replaceState(null, "", link), 100);
  }
  last = { names, box, time: Date.now() };
  current = withChanges(changes);
  listener();
}

export function whenChanged(callback) {
  listener = callback;
  window.onpopstate = () => {
    clearTimeout(writing);
    current = read();
    last = { names: "", time: 0 };
    listener();
  };
}

/** Draws the page again, though the address is the same. */
export function refresh() {
  listener();
}
