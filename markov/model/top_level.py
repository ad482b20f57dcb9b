"""Runs the top level of a game's file, as far as it uses no luck.

A statement that does is stopped at once, so a loop of trials is never run. Whatever holds an object that it would have
changed is taken away, so that a game which reads that is refused. After it, only what may set the game up is run.
Loading ends for good as the simulator that is asked about is first played, since each game is to begin as that would.
"""

import ast
import gc
import linecache
import sys
from collections.abc import Hashable, Iterator, Mapping
from contextlib import nullcontext
from enum import Enum
from functools import cached_property
from inspect import getattr_static, unwrap
from traceback import walk_tb
from types import FrameType, FunctionType, ModuleType
from typing import Any, NoReturn

from ..errors import InputError
from ..limits import is_stop
from .effects import Effects, Place
from .faults import LEFT_TO_LUCK, place, set_by_luck
from .main_block import MainBlock, under_main
from .model import is_game
from .neighbours import modules_beside
from .rounds.changes import changed_in_place
from .rounds.luck import AS_DICE, LuckError, dice_method, refusing_luck
from .rounds.outside import WRAPPERS, Outside, is_a_games, is_a_generator_of_luck
from .rounds.source import FUTURE, bindings, compiled_again, declared_global, last_name, own_nodes, reads
from .spared_files import sparing_files

_DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom


def run_without_luck(source: str, file: str, names: dict[str, Any], simulator: str | None) -> None:
    tree = compiled_again(source, file, ast.PyCF_ONLY_AST)
    imported = _imported(tree)
    is_quiet = bool(simulator) or "markov" not in imported
    may_have_trials = is_quiet or "random" in imported or imported - sys.stdlib_module_names - {"markov"}
    arguments, sys.argv = sys.argv, [file]
    try:
        loader = _Loader(tree, file, names, simulator, is_quiet)
        with sparing_files(names["__builtins__"], lambda: loader.has_met_luck) if may_have_trials else nullcontext():
            loader.run()
    finally:
        sys.argv = arguments


class _Loader:
    def __init__(
        self, tree: ast.Module, file: str, names: dict[str, Any], simulator: str | None, is_quiet: bool
    ) -> None:
        self._file, self._names, self._simulator, self._is_quiet = file, names, simulator, is_quiet
        # A later text by itself would pass for the docstring.
        self._statements = tree.body[:1] + [node for node in tree.body[1:] if not _is_a_constant(node)]
        self._tree, self._flags = tree, 0
        self._unknown = names[LEFT_TO_LUCK] = dict[str, str]()
        self.has_met_luck = self._has_played = False
        self._taken: dict[Place, Any] = {}
        self._modules: set[ModuleType] = set()  # those beside the file that have been imported

    @cached_property
    def _effects(self) -> Effects:
        return Effects(self._tree, self._names)

    @cached_property
    def _needed(self) -> set[str]:
        return _needed(self._tree)

    def run(self) -> None:
        trials = self._trials()
        for node in self._statements:
            if not self._has_played or getattr(node, "module", None) == "random":  # whose names tell of later luck
                changed = self._try(node) if node in trials else self._run_or_leave_out(node)
            elif node in trials:
                changed = self._changed_around_play(node)
            elif node.lineno < trials[-1].lineno and not isinstance(node, _DEFINITIONS):
                changed = self._changed_by(node, self._effects.reached(node)) if self._has_luck(node) else []
            else:
                changed = []
            new = [(None, name) for name in bindings([node]) - self._names.keys() if self._has_played]
            self._take_away(node, [*changed, *new])
        name, main = str(self._simulator), under_main(self._statements)
        if name in self._names and not self._has_played and any(self._effects.may_call(node, name) for node in main):
            MainBlock(self._names, name, self._effects, self._changed_by).require_no_set_up(main)
        if not (self._simulator or any(isinstance(each, type) and is_game(each) for each in self._names.values())):
            for (owner, name), value in self._taken.items():  # the file is only searched for its simulators
                (vars(owner) if isinstance(owner, ModuleType) else self._names)[name] = value

    def _trials(self) -> list[ast.stmt]:
        """The statements that may play the simulator as it is last defined."""
        found: list[ast.stmt] = []
        for node in self._statements if self._simulator else ():
            if isinstance(node, _DEFINITIONS):
                found = [] if self._simulator in bindings([node]) else found
            elif self._effects.may_call(node, str(self._simulator)):
                found.append(node)
        return found

    def _run_or_leave_out(self, node: ast.stmt) -> list[Place]:
        """What a statement would have changed, if it is not run to its end."""
        if isinstance(node, _DEFINITIONS):
            return [] if self._ran(node) else [(None, name) for name in bindings([node])]
        is_wanted = self._unknown.keys().isdisjoint(reads(node)) and (not self.has_met_luck or self._may_set_up(node))
        return [] if is_wanted and self._ran(node) else self._changed_by(node, self._effects.reached(node))

    def _may_set_up(self, node: ast.stmt) -> bool:
        """A library's function that is called for no result may change what it is given, or a path for imports."""
        bound, changes = self._effects.of(node, self._effects.reached(node))
        calls_nothing = ast.Call not in map(type, ast.walk(node))
        commands = (each.value for each in ast.walk(node) if isinstance(each, ast.Expr))
        for call in (each for each in commands if isinstance(each, ast.Call) and last_name(each.func) != "print"):
            given = self._needed.intersection(set[str]().union(*map(reads, call.args)))
            if changed_in_place(call) or any(not isinstance(self._names.get(name), Hashable) for name in given):
                return True
        return bool(changes or (bound and calls_nothing)) or any(owner or name in self._needed for owner, name in bound)

    def _try(self, trial: ast.stmt) -> list[Place]:
        """Run a trial as far as its first game, and undo that game's beginning."""
        if not self._unknown.keys().isdisjoint(reads(trial)):
            return self._changed_around_play(trial)
        simulator: Any = self._names.get(str(self._simulator))
        before, tracer = list[Outside](), sys.gettrace()

        def note_the_first_call(frame: FrameType, *_: object) -> None:
            if frame.f_code is getattr(unwrap(simulator), "__code__", None):
                sys.settrace(None)
                before.append(Outside([simulator]))

        sys.settrace(note_the_first_call)
        try:
            if self._ran(trial):
                return []
        finally:
            sys.settrace(tracer)
        if not before:
            return self._changed_by(trial, self._effects.reached(trial, but=self._simulator))
        before[0].restore()
        self._has_played = True
        return self._changed_around_play(trial)

    def _changed_around_play(self, trial: ast.stmt) -> list[Place]:
        """What may differ between a trial's games: its own variables, and all that it changes if it uses luck."""
        if not self._has_luck(trial):
            return [(None, name) for name in bindings([trial])]
        return self._changed_by(trial, self._effects.reached(trial, but=self._simulator, with_games=False))

    def _has_luck(self, node: ast.stmt) -> bool:
        """Whether it may use any outside the simulator."""
        codes = node, *self._effects.reached(node, but=self._simulator)
        calls = ((each, code) for code in codes for each in ast.walk(code) if isinstance(each, ast.Call))
        return any(self._is_luck(call.func, code) for call, code in calls)

    def _is_luck(self, function: ast.expr, code: ast.stmt) -> bool:
        parts, meaning = ast.unparse(function).split("."), self._effects.meaning
        is_spelt = parts[-1] in AS_DICE or "random" in parts
        is_numpys = isinstance(function, ast.Attribute) and is_a_generator_of_luck(meaning(function.value, code))
        return parts[-1] != "seed" and bool(is_spelt or is_numpys or dice_method(meaning(function, code)))

    def _ran(self, node: ast.stmt) -> bool:
        """A statement is stopped if it asks for luck. After that, it may well fail for want of results."""
        code = compiled_again(ast.Module([node], []), self._file, self._flags)
        self._flags |= code.co_flags & FUTURE
        try:
            refusing_luck(lambda: exec(code, self._names), self._names, self._is_quiet)
        except LuckError as error:
            self.has_met_luck = True
            self._read_new_modules()
            self._effects.note_a_stop(node, (frame for frame, _ in walk_tb(error.__traceback__)))
            return False
        except (Exception, SystemExit) as error:
            is_for_want = self._is_quiet or (isinstance(error, NameError) and error.name in self._unknown)
            if self.has_met_luck and is_for_want and not isinstance(node, _DEFINITIONS) and not is_stop(error):
                return False
            raise
        for name in bindings([node]) & self._names.keys():
            self._unknown.pop(name, None)
            self._taken.pop((None, name), None)
        self._read_new_modules()
        return True

    def _read_new_modules(self) -> None:
        for module in {sys.modules[name] for name in modules_beside(self._names["__builtins__"])} - self._modules:
            self._modules.add(module)
            self._effects.read_a_module(module, _tree_of(module))

    def _changed_by(self, node: ast.stmt, functions: list[Any]) -> list[Place]:
        """The places that a statement binds, or that hold an object which it changes."""
        bound, changes = self._effects.of(node, functions)
        found, changed = list(bound), set[int]()
        for owner, field in changes:
            if field and _may_lose_alone(owner, field):
                found.append((owner, field))
            elif not (field and isinstance(owner, type)):
                changed.add(id(owner))
        if changed:
            found += (where for where, value in self._places() if _holds(value, changed))
        return found

    def _places(self) -> Iterator[tuple[Place, Any]]:
        for module, home in (None, self._names), *((each, vars(each)) for each in self._modules):
            for name, value in _variables(home):
                yield (module, name), value
                if isinstance(value, type) and is_a_games(value):
                    yield from (((value, field), each) for field, each in _variables(vars(value)))

    def _take_away(self, node: ast.stmt, places: list[Place]) -> None:
        line = place(self._file, node.lineno)
        for owner, name in places:
            if not isinstance(owner, ModuleType | None):
                cls = owner if isinstance(owner, type) else type(owner)
                self._unknown[label := f"{cls.__name__}.{name}"] = line
                type.__setattr__(cls, name, _Missing(label))
                if not isinstance(owner, type):
                    owner.__dict__.pop(name, None)
            elif not owner and name == self._simulator and name in self._names:
                raise InputError(set_by_luck(f"What `{name}` holds", line))
            else:
                home = vars(owner) if owner else self._names
                home.setdefault(LEFT_TO_LUCK, {})[name] = line
                if name in home:
                    self._taken[owner, name] = home.pop(name)


class _Missing:
    """Takes the place of a field or a variable of a class, for which a default might otherwise be read."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, *_: object) -> NoReturn:
        raise NameError(self._name, name=self._name)


def _may_lose_alone(owner: Any, field: str) -> bool:
    """Whether a field can be taken away by itself, as the face of a die that the game rolls again before it looks."""
    if isinstance(owner, type | ModuleType):
        return is_a_games(owner)
    is_plain = type(owner).__dictoffset__ and not hasattr(getattr_static(type(owner), field, None), "__set__")
    return bool(is_plain) and is_a_games(type(owner)) and not isinstance(owner, Enum)


def _variables(space: Mapping[str, Any]) -> list[tuple[str, Any]]:
    return [(name, value) for name, value in space.items() if not name.startswith("__")]


def _tree_of(module: ModuleType) -> Any:
    """It is empty for one that has no source."""
    file = vars(module).get("__file__") or ""
    return compiled_again("".join(linecache.getlines(file)) * file.endswith(".py"), file, ast.PyCF_ONLY_AST)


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
    is_plain = type(thing).__module__ in WRAPPERS or is_a_games(type(thing))
    return gc.get_referents(thing) if is_plain and not isinstance(thing, type | ModuleType) else []


def _imported(tree: ast.Module) -> set[str]:
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom))
    return {(getattr(node, "module", None) or node.names[0].name).partition(".")[0] for node in imports}


def _is_a_constant(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _needed(tree: ast.Module) -> set[str]:
    """The globals that the file's definitions may read, and those from which the top level makes them."""
    definitions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda))
    found = set[str]().union(*map(_globals_of, definitions))
    for statement in reversed(tree.body):
        if not (isinstance(statement, _DEFINITIONS) or found.isdisjoint(bindings([statement]))):
            found |= reads(statement)
    return found


def _globals_of(node: Any) -> set[str]:
    """The names that a definition may read from its file."""
    if not isinstance(node, ast.FunctionDef):
        return set().union(
            *(reads(each) for each in ast.iter_child_nodes(node) if not isinstance(each, ast.FunctionDef))
        )
    shared = declared_global(own_nodes(node.body))
    return reads(node) - (bindings(node.body) | {each.arg for each in node.args.args}) | shared | reads(node.args)
