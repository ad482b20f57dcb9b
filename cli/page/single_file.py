"""The page as a file that needs no server: it carries the library and the games, and runs them under Pyodide."""

import ast
import io
import json
import os
import sys
from base64 import b64encode
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from markov.errors import InputError, quoted
from markov.games import NAMES
from markov.model.loading import file_of

from ..workers import Worker
from .answers import answer
from .catalogue import Files, catalogue
from .document import document, web_file
from .opened import watch_opened

RUNTIME = "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/"


class _Trial(NamedTuple):
    """What a fresh process made of the games."""

    catalogue: dict[str, Any]
    firsts: list[dict[str, Any]]  # each game's first question, and its answer
    opened: list[Path]


def _try(files: Files, folder: str) -> _Trial:
    os.chdir(folder)
    opened, firsts = list[Path](), []
    watch_opened(lambda path: opened.append(Path(path)))
    offered = catalogue(files)
    for game in offered["games"][: -len(NAMES) if files else 1]:
        sides = dict(zip("ab", game.get("sides") or (), strict=False))
        question, lines = {"view": "odds", "game": game["name"], **sides}, list[str]()
        answer(json.dumps(question), files, lines.append)
        found = {key: value for line in lines for key, value in json.loads(line).items() if key != "progress"}
        firsts.append({"question": question, "answer": found})
    return _Trial(offered, firsts, opened)


def _tried(files: Files, folder: str) -> _Trial:
    worker = Worker()
    try:
        trial: _Trial = next(worker.messages(partial(_try, files, folder)))
    finally:
        worker.close()
    return trial


def game_sources(files: Files) -> dict[str, bytes]:
    """By their paths from a game's folder, all the files that the games read or may import."""
    if not files:
        return {}
    trial, sources = _tried(files, os.getcwd()), dict[str, bytes]()
    for game in (game for game in trial.catalogue["games"] if "fault" in game):
        raise InputError(game["fault"])
    folders = [Path(os.path.abspath(os.path.expanduser(file_of(name)))).parent for name in files.values()]
    paths = list(filter(Path.is_file, trial.opened))
    for path in paths:  # the list grows
        folder = next((each for each in folders if path.is_relative_to(each)), None)
        if folder is None:
            raise InputError(f"The game reads {quoted(path, 200)}, outside its folder. Move it in beside the game.")
        name, source = path.relative_to(folder).as_posix(), path.read_bytes()
        if sources.setdefault(name, source) != source:
            raise InputError(f"Two different files are called {quoted(name)}. Rename one.")
        paths += sorted(_imported(path, folder).difference(paths)) if path.suffix == ".py" else []
    return sources


def _imported(path: Path, folder: Path) -> set[Path]:
    """The modules that a file imports, even in a branch that has not been taken. A browser has no other library."""
    found = set[Path]()
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, module = getattr(node, "level", 0), getattr(node, "module", None)
            for parts in (f"{module or ''}.{alias.name}".strip(".").split(".") for alias in node.names):
                if not level and parts[0] in (*sys.stdlib_module_names, "markov"):
                    continue
                base = path.parents[level - 1] if level else folder
                stems = [base.joinpath(*parts[: end + 1]) for end in range(len(parts))]
                own = {file for stem in stems for file in (stem.with_suffix(".py"), stem / "__init__.py")}
                own = set(filter(Path.is_file, own))
                if not (own or level):
                    fault = f"{path.name}, line {node.lineno}: {parts[0]} is not in the browser's Python."
                    raise InputError(f"{fault} Do without it, or serve the page: leave out --output.")
                found |= own
    return found


def single_file(names: list[str], sources: dict[str, bytes], runtime: str) -> tuple[str, list[str]]:
    """The document, and any refusal of its first question. The games are proven away from their folders."""
    files = dict(zip(names, names, strict=True))
    with TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        for name, source in sources.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(source)
        trial = _tried(files, str(folder))
    for path in (path for path in trial.opened if not path.is_relative_to(folder)):
        fault = f"The game reads {quoted(path, 200)} by a path that its readers will not have."
        raise InputError(f"{fault} Find it from __file__ instead.")
    faults = [game["fault"] for game in trial.catalogue["games"] if "fault" in game]
    errors = [each["answer"]["error"] for each in trial.firsts if "error" in each["answer"]]
    for fault in faults + [error for error in errors if "Mend the file" in error]:
        raise InputError(f"Away from its folder, the game fails. {fault}")
    data = {"runtime": runtime, "worker": web_file("worker.js"), "library": _archive(sources), "files": files}
    return document({"catalogue": trial.catalogue, "first": trial.firsts[0], "browser": data}), errors[:1]


def _archive(games: dict[str, bytes]) -> str:
    contents = {f"games/{name}": source for name, source in games.items()}
    for name in "markov", "markov_cli", "lazy_loader":
        folder = Path(import_module(name).__file__ or "").parent
        for path in sorted([*folder.rglob("*.py"), *folder.glob("*.pyi")]):
            contents[f"library/{name}/{path.relative_to(folder).as_posix()}"] = path.read_bytes()
    with ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in contents.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return b64encode(packed.getvalue()).decode()
