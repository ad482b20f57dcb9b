"""The page as a file that needs no server: it carries the library and the games, and runs them under Pyodide."""

import io
import json
import sys
from base64 import b64encode
from contextlib import chdir
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from markov.errors import InputError, quoted
from markov.model.loading import file_of, games_in, load_game_type

from .answers import answer
from .catalogue import Files, catalogue
from .document import document, web_file

RUNTIME = "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/"


def game_sources(files: Files) -> dict[str, bytes]:
    """By name, the games' files and the modules beside them that they import."""
    for name in files.values():
        for each in games_in(name):
            load_game_type(each)
    paths = [Path(file_of(name)).expanduser().absolute() for name in files.values()]
    loaded = [Path(file) for module in list(sys.modules.values()) if (file := getattr(module, "__file__", None))]
    helpers = [path for path in loaded if path.suffix == ".py" and path.parent in {each.parent for each in paths}]
    sources: dict[str, bytes] = {}
    for path in *paths, *helpers:
        source = path.read_bytes()
        if sources.setdefault(path.name, source) != source:
            raise InputError(f"Two different files are called {quoted(path.name)}. Rename one.")
    return sources


def single_file(names: list[str], sources: dict[str, bytes], runtime: str) -> tuple[str, list[str]]:
    """The document, and any refusal of its first question."""
    files, messages = dict(zip(names, names, strict=True)), list[Any]()
    # The games are asked about away from their folders, as they will be, so that no message holds a path.
    with TemporaryDirectory() as folder, chdir(folder):
        for name, source in sources.items():
            Path(name).write_bytes(source)
        offered = catalogue(files)
        game = offered["games"][0]
        if "fault" in game:
            raise InputError(f"Away from its folder, the game fails. {game['fault']}")
        question = {"view": "odds", "game": game["name"], **dict(zip("ab", game["sides"] or (), strict=False))}
        answer(json.dumps(question), files, lambda line: messages.append(json.loads(line)))
    first = {key: value for message in messages for key, value in message.items() if key != "progress"}
    data = {"runtime": runtime, "worker": web_file("worker.js"), "library": _archive(sources), "files": files}
    page = document({"catalogue": offered, "first": {"question": question, "answer": first}, "browser": data})
    return page, [first["error"]] if "error" in first else []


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
