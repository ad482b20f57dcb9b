"""Runs the top level of a game's file, as far as it uses no luck.

A statement that does is stopped at once, so a loop of trials is never run. After it, only what the file's functions may
need is run. Whatever holds an object that luck would have changed is taken away, so that a game which reads it is
refused. A trial of the simulator that is asked about is undone instead, since each game is to begin as the first would.
"""

import ast
import gc
import sys
from collections.abc import Iterator
from traceback import walk_tb
from types import FunctionType, ModuleType
from typing import Any, NoReturn

from ..errors import InputError
from .effects import Effects
from .faults import LEFT_TO_LUCK, place, set_by_luck
from .model import is_game
from .rounds.luck import LuckError, refusing_luck
from .rounds.outside import Outside, is_a_games
from .rounds.source import FUTURE, bindings, compiled_again, own_nodes, reads

_DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom
_Place = tuple[type | None, str]  # a global, or a variable of a class


def run_without_luck(source: str, file: str, names: dict[str, Any], simulator: str | None) -> None:
    tree, first, size = compiled_again(source, file, ast.PyCF_ONLY_AST), dict(names), -1
    definitions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda))
    needed = set[str]().union(*map(_globals_of, definitions))
    arguments, sys.argv = sys.argv, [file]
    try:
        while size < (size := len(needed)):  # again, if something that was left out turns out to be needed
            names.clear()
            names |= first
            _Loader(tree, file, names, simulator, needed).run()
    finally:
        sys.argv = arguments


class _Loader:
    def __init__(
        self, tree: ast.Module, file: str, names: dict[str, Any], simulator: str | None, needed: set[str]
    ) -> None:
        self._tree, self._file, self._names, self._simulator = tree, file, names, simulator
        self._effects, self._needed, self._flags = Effects(tree, names), needed, 0
        self._unknown = names[LEFT_TO_LUCK] = dict[str, str]()
        self._is_quiet = bool(simulator) or "markov" not in _imported(tree)
        self._has_met_luck = self._has_played = False

    def run(self) -> None:
        for index, node in enumerate(self._tree.body):
            if isinstance(node, _DEFINITIONS):
                if self._stop_of(node):
                    self._take_away(node, [(None, name) for name in bindings([node])])
            elif not (index and isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):  # as a docstring
                self._run_or_leave_out(node)

    def _run_or_leave_out(self, node: ast.stmt) -> None:
        reached = self._effects.reached(node)
        is_a_trial = any(each.name == self._simulator for each in reached)
        if missing := self._unknown.keys() & reads(node):
            changed = self._changed_by(node, [] if is_a_trial else reached)
            self._needed |= missing if self._are_needed(changed) else set()
        elif is_a_trial:
            changed = self._try(node)
        elif not self._has_met_luck or self._are_needed(changed := self._changed_by(node, reached)):
            changed = self._changed_by(node, reached) if self._stop_of(node) else []
        self._take_away(node, changed)

    def _try(self, trial: ast.stmt) -> list[_Place]:
        """What a trial changes. Its helpers count only if they use luck before the first game, as by a shuffle."""
        before_play = self._effects.reached(trial, but=self._simulator)
        if self._has_played or (self._has_met_luck and not self._are_needed(self._changed_by(trial, before_play))):
            return self._changed_by(trial, [])
        before = Outside([self._names.get(str(self._simulator))])
        if not (stop := self._stop_of(trial)):
            return []
        before.restore()
        self._has_played = any(frame.f_code.co_name == self._simulator for frame, _ in walk_tb(stop.__traceback__))
        return self._changed_by(trial, [] if self._has_played else before_play)

    def _stop_of(self, node: ast.stmt) -> Exception | None:
        """Run a statement. It is stopped if it asks for luck, or for what luck has set."""
        code = compiled_again(ast.Module([node], []), self._file, self._flags)
        self._flags |= code.co_flags & FUTURE
        try:
            refusing_luck(lambda: exec(code, self._names), self._names, self._is_quiet)
        except (LuckError, NameError) as error:
            if isinstance(error, NameError) and (error.name not in self._unknown or isinstance(node, _DEFINITIONS)):
                raise
            self._has_met_luck = True
            return error
        for name in bindings([node]) & self._names.keys():
            self._unknown.pop(name, None)
        return None

    def _are_needed(self, places: list[_Place]) -> bool:
        return any(owner or name in self._needed or callable(self._names.get(name)) for owner, name in places)

    def _changed_by(self, node: ast.stmt, functions: list[Any]) -> list[_Place]:
        """The places that a statement binds, or that hold an object which it changes."""
        bound, changes = self._effects.of(node, functions)
        found: list[_Place] = [(None, name) for name in bound]
        found += ((owner, field) for owner, field in changes if field and isinstance(owner, type) and is_a_games(owner))
        changed = {id(each) for each, _ in changes if not isinstance(each, type | FunctionType)}
        if changed:
            found += (where for where, value in self._places() if _holds(value, changed))
        return found

    def _places(self) -> Iterator[tuple[_Place, Any]]:
        for name, value in self._names.items():
            if not name.startswith("__"):
                yield (None, name), value
            if isinstance(value, type) and is_a_games(value):
                yield from (((value, field), each) for field, each in vars(value).items() if not field.startswith("__"))

    def _take_away(self, node: ast.stmt, places: list[_Place]) -> None:
        line, is_a_search = place(self._file, node.lineno), self._is_a_search()
        for owner, name in places:
            if owner:
                self._unknown[label := f"{owner.__name__}.{name}"] = line
                type.__setattr__(owner, name, _Missing(label))
            elif name == self._simulator and name in self._names:
                raise InputError(set_by_luck(f"What `{name}` holds", line))
            elif not (is_a_search and isinstance(self._names.get(name), FunctionType)):
                self._unknown[name] = line
                self._names.pop(name, None)

    def _is_a_search(self) -> bool:
        """Whether the file may be run only to find its simulators, whose trials are not yet known for such."""
        return not (self._simulator or any(isinstance(each, type) and is_game(each) for each in self._names.values()))


class _Missing:
    """Takes the place of a variable of a class, which a base class might otherwise supply."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, *_: object) -> NoReturn:
        raise NameError(self._name, name=self._name)


def _holds(value: Any, wanted: set[int]) -> bool:
    """Whether it is or holds an object with one of these ids, otherwise than through a class or a global."""
    level, met = [value], set[int]()
    while level and wanted.isdisjoint(map(id, level)):
        new = {id(each): each for each in filter(gc.is_tracked, level) if id(each) not in met}
        met.update(new)
        level = [part for each in new.values() for part in _parts_of(each)]
    return bool(level)


def _parts_of(thing: Any) -> list[Any]:
    if type(thing) is FunctionType:
        return [thing.__defaults__, thing.__kwdefaults__, thing.__closure__]
    is_plain = type(thing).__module__ in ("builtins", "collections", "functools", "types") or is_a_games(type(thing))
    return gc.get_referents(thing) if is_plain and not isinstance(thing, type | ModuleType) else []


def _imported(tree: ast.Module) -> set[str]:
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom))
    return {(getattr(node, "module", None) or node.names[0].name).partition(".")[0] for node in imports}


def _globals_of(node: Any) -> set[str]:
    """The names that a definition may read from its file."""
    if not isinstance(node, ast.FunctionDef):
        return set().union(
            *(reads(each) for each in ast.iter_child_nodes(node) if not isinstance(each, ast.FunctionDef))
        )
    shared = {name for each in own_nodes(node.body) if isinstance(each, ast.Global) for name in each.names}
    return reads(node) - (bindings(node.body) | {each.arg for each in node.args.args}) | shared
