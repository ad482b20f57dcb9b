"""A game from a Python file, named as `file.py`, `file.py:Class` or `file.py:function`."""

import codecs
import inspect
import linecache
import os
import re
import sys
from types import FunctionType, ModuleType
from zlib import crc32

from ..errors import InputError, listed, quoted, suggestion
from .faults import blame, place
from .game_type import GameType, type_of
from .model import is_game
from .neighbours import builtins_for, modules_beside
from .scenes import Scenes
from .top_level import run_without_luck

_NAME = re.compile(r"(?P<path>.*\.py)(?::(?P<cls>[^:/\\]*))?", re.IGNORECASE | re.DOTALL)
_GONE = ("markov.games.base", "markov.games.notation", "markov.games.settings", "markov.engine.steps")
_LARGEST = 10 * 2**20  # bytes


def names_a_file(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def games_in(name: str) -> list[str]:
    """The names that `load_game_type` takes for each game that this name may mean."""
    path, wanted = _parts_of(name)
    found = [] if wanted else list(_own_games(module := _run(path)).values()) or _simulators(module)
    return [f"{path}:{each}" for each in found] if len(found) > 1 else [name]


def file_of(name: str) -> str:
    return _parts_of(name)[0]


def _parts_of(name: str) -> tuple[str, str | None]:
    match = _NAME.fullmatch(name)
    assert match
    return match["path"], match["cls"]


def _games(module: ModuleType) -> dict[str, type]:
    classes = {key: each for key, each in vars(module).items() if isinstance(each, type)}
    return {key: cls for key, cls in classes.items() if is_game(cls) and not inspect.isabstract(cls)}


def _own_games(module: ModuleType) -> dict[type, str]:
    """Those that the file defines, and the private ones only if there are no others."""
    own = {cls: key for key, cls in _games(module).items() if cls.__module__ == module.__name__}
    return {cls: key for cls, key in own.items() if not key.startswith("_")} or own


def load_game_type(name: str) -> GameType:
    path, wanted = _parts_of(name)
    module = _run(path, wanted)
    games, found = _games(module), _own_games(module)
    if isinstance(vars(module).get(wanted or ""), FunctionType) or not (found or wanted in games):
        return _load_simulator(name, module)
    if wanted not in games and (wanted or len(found) > 1):
        names = list(found.values())
        cause = f"has no game {quoted(wanted)}.{suggestion(wanted, names)}" if wanted else "holds several games."
        raise InputError(f"{quoted(path, 200)} {cause} Name {listed(f'{path}:{each}' for each in names)}.")
    game_type = type_of(games[wanted] if wanted else next(iter(found)), name)
    game_type.recipe, game_type.scenes = (load_game_type, (name,)), module.__scenes__
    return game_type


def _simulators(module: ModuleType) -> list[str]:
    from .functions import simulators_in

    return list(simulators_in(module))


def _load_simulator(name: str, module: ModuleType) -> GameType:
    from .functions import SimulatorType, no_simulator

    path, wanted = _parts_of(name)
    if not isinstance(vars(module).get(wanted or ""), FunctionType):
        found = _simulators(module)
        if wanted and found:
            fault = f"{quoted(path, 200)} has no function {quoted(wanted)}.{suggestion(wanted, found)}"
            raise InputError(f"{fault} Name {listed(f'{path}:{each}' for each in found)}.")
        if len(found) != 1:
            raise no_simulator(path, found)
        for imported in vars(module).pop("__imported__", ()):  # the file may have changed them as it was run
            sys.modules.pop(imported, None)
        module = _run(path, wanted := found[0])
    game_type = SimulatorType(vars(module)[str(wanted)], name)
    game_type.recipe = load_game_type, (name,)
    return game_type


def _source(path: str) -> str:
    try:
        with open(os.path.expanduser(path), "rb") as file:
            data = file.read(_LARGEST + 1)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot read {quoted(path, 200)}: {getattr(error, 'strerror', error)}. Give the path of a game's file; "
            "`markov new` writes one."
        ) from None
    if len(data) > _LARGEST:
        raise InputError(f"{quoted(path, 200)} is over {_LARGEST // 2**20} MiB, the limit. Give a game's Python file.")
    from importlib.util import decode_source

    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # as PowerShell and Notepad may save it
        data = data.decode("utf-16", "replace").encode()
    try:
        return decode_source(data)
    except (SyntaxError, ValueError):
        raise InputError(f"{quoted(path, 200)} is not text in UTF-8. Save it as that.") from None


def _run(path: str, wanted: str | None = None) -> ModuleType:
    """Runs the file as a module, so that its `if __name__ == "__main__"` is passed over."""
    full_path, source = os.path.abspath(os.path.expanduser(path)), _source(path)
    # The name is the same in every process, so that workers can be sent the file's own values.
    name = f"markov_game_{crc32(os.fsencode(full_path)):x}_{crc32(source.encode(errors='replace')):x}"
    defines = rf"^(def |from .* import .*\b(?![A-Z])){re.escape(wanted or '')}\b"
    simulator = wanted if wanted and re.search(defines, source, re.MULTILINE) else None
    name += f"_{simulator}" if simulator else ""
    if name in sys.modules:
        return sys.modules[name]
    try:
        compile(source, full_path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        where, cause = place(path, getattr(error, "lineno", None) or 1), getattr(error, "msg", error)
        raise InputError(f"{where}: {type(error).__name__}: {cause}. Mend the file there.") from None
    linecache.cache[full_path] = len(source), None, source.splitlines(keepends=True), full_path
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = full_path
    vars(module)["__builtins__"] = builtins_for(os.path.dirname(full_path))
    before = modules_beside(vars(module)["__builtins__"])
    try:
        run_without_luck(source, full_path, vars(module), simulator)
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        if isinstance(error, ImportError) and error.name in _GONE:
            raise InputError(
                f"{quoted(path, 200)} imports {error.name}, which is gone with DiceGame. Write the game as a dataclass "
                "with the fields a and b and the methods start() and step(state), and import End, Chance and Choice "
                "from markov. Its other fields are its settings."
            ) from None
        blame(error, None, in_file=True)
    vars(module)["__imported__"] = modules_beside(vars(module)["__builtins__"]) - before
    vars(module)["__scenes__"] = Scenes(filter(inspect.isclass, vars(module).values()) if _games(module) else ())
    return module
