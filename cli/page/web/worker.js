// Runs the library under Pyodide. The first message sets it up, and each later one is a question.

const START = `
import json, sys
sys.path.insert(0, "/library")
sys.set_int_max_str_digits(0)
from markov_cli.page.answers import answer
lambda question, files, send: answer(question, json.loads(files), send)
`;

async function load({ runtime, library, files }) {
  const { loadPyodide } = await import(`${runtime}pyodide.mjs`);
  const python = await loadPyodide({ indexURL: runtime });
  const archive = Uint8Array.from(atob(library), (character) => character.charCodeAt(0));
  python.unpackArchive(archive, "zip", { extractDir: "/" });
  python.FS.mkdirTree("/games");
  python.FS.chdir("/games");
  const answer = python.runPython(START);
  postMessage({ state: "ready" });
  return (question) => answer(question, JSON.stringify(files), (line) => postMessage(line));
}

let loaded;

// Pyodide only logs a failure to fetch its WebAssembly, and then waits for ever.
console.warn = (text) => String(text).includes("instantiation failed") && postMessage({ state: "failed" });

self.onmessage = ({ data }) => {
  if (loaded) loaded.then((answer) => answer?.(data)).catch(() => postMessage({ state: "crashed" }));
  else loaded = load(data).catch(() => postMessage({ state: "failed" }));
};
