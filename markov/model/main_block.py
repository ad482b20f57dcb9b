"""What a simulator's file has under `if __name__ == "__main__":` is not run, so it must not set the game up.

That is told from its code, up to the end of the first trial. Only a statement that calls nothing but the file's own
functions and Python's plainest is tried, and then undone, to see whether it resets the game to what it is already.
"""

import ast
from collections.abc import Callable
from contextlib import suppress
from random import Random
from types import ModuleType
from typing import Any

from ..errors import InputError
from .effects import Effects, Place
from .faults import located, place
from .rounds.calls import PURE
from .rounds.changes import OF_CONTAINERS
from .rounds.luck import refusing_luck
from .rounds.outside import Outside
from .rounds.source import (
    bindings,
    compiled_again,
    declared_global,
    last_name,
    outer_reads,
    own_nodes,
    parameters,
    reads,
)
from .rounds.values import Values
from .rounds.vocabulary import Vocabulary

_TESTS = "__name__ == '__main__'", "'__main__' == __name__"
_PLAIN = ast.Assign, ast.Expr, ast.For
_LOOPS = ast.For, ast.While, ast.comprehension


def under_main(statements: list[ast.stmt]) -> list[ast.stmt]:
    mains = (node for node in statements if isinstance(node, ast.If) and ast.unparse(node.test) in _TESTS)
    return [each for node in mains for each in node.body]


class MainBlock:
    """That of a file which has been loaded. `changed_by` gives the places that a statement and functions change."""

    def __init__(
        self, names: dict[str, Any], simulator: str, effects: Effects, changed_by: Callable[..., list[Place]]
    ) -> None:
        self._names, self._simulator, self._effects, self._changed_by = names, simulator, effects, changed_by
        self._outside = Outside([names[simulator]])
        self._read = Vocabulary(self._outside).read
        luck = {name for name, value in names.items() if isinstance(value, Random | ModuleType)}
        self._globals = self._read & self._outside.globals_read() - luck
        self._pruned, self._changed = set[ast.AST](), set[str]()  # the functions; and all that the block changes

    def require_no_set_up(self, body: list[ast.stmt]) -> None:
        self._changed = {name for node in body for _, name in self._places(node)}
        self._prune(body, None)
        for node in body:
            for name in self._changes(node):
                line, simulator = place(self._names["__file__"], node.lineno), self._simulator
                fault = (
                    f"{line}: This may change `{name}`, which `{simulator}` reads, but nothing under "
                    '`if __name__ == "__main__":` is run. If it sets the game up, do it above that line or in '
                    f"`{simulator}`. If it is only a trial, move it to another file."
                )
                raise located(InputError(fault))

    def _changes(self, node: ast.stmt) -> list[str]:
        """Of what makes a difference to the game, as a generator or a flag for printing does not."""
        return [name for owner, name in self._places(node) if name in (self._read if owner else self._globals)]

    def _places(self, node: ast.stmt) -> list[Place]:
        return self._changed_by(node, self._effects.reached(node, but=self._simulator))

    def _prune(self, body: list[Any], function: ast.FunctionDef | None, is_repeated: bool = False) -> None:
        """Take out of the tree all that comes after the first trial, and the resets before it or between its games."""
        first = next((at for at, node in enumerate(body) if self._is_a_trial(node)), None)
        if first is not None:
            trial, kept = body[first], body if is_repeated else body[: first + 1]
            body[:] = (node for node in kept if node is trial or not self._is_a_reset(node, function))
            for inner in getattr(trial, "body", []), getattr(trial, "orelse", []):
                self._prune(inner, function, is_repeated or isinstance(trial, _LOOPS))
            is_repeated |= any(isinstance(node, _LOOPS) for node in ast.walk(trial))
            for each in set(self._effects.reached(trial, but=self._simulator)) - self._pruned:
                self._pruned.add(each)
                self._prune(each.body, each, is_repeated)

    def _is_a_trial(self, node: ast.stmt) -> bool:
        calls = (each for each in own_nodes([node]) if isinstance(each, ast.Call))
        return any(self._effects.may_call(call, self._simulator) for call in calls)

    def _is_a_reset(self, node: ast.stmt, function: ast.FunctionDef | None) -> bool:
        if not (isinstance(node, _PLAIN) and self._changes(node)):
            return False
        functions = self._effects.reached(node)
        if not self._calls_only_the_plain(node, functions):
            return False
        inputs = reads(node).union(*map(outer_reads, functions))
        if inputs & self._changed - {name for _, name in self._places(node)}:  # it would be tried without those changes
            return False
        shared = declared_global(ast.walk(function)) if function else self._globals
        own = {*parameters(function), *bindings(function.body)} - shared if function else set()
        items = bindings([node.target]) if isinstance(node, ast.For) else set()
        if not (bindings([node]) - items <= shared and own.isdisjoint(reads(node) - items)):
            return False
        declared = [ast.Global([name], lineno=1, col_offset=0) for name in bindings([node]) & shared]
        code = compiled_again(ast.Module([*declared, node], []), self._names["__file__"])
        values, is_the_same = Values(), False
        with suppress(Exception):
            before = values.frozen([watch.read() for watch in self._outside.watches])
            refusing_luck(lambda: exec(code, self._names, {}), self._names, is_quiet=True)
            is_the_same = before == values.frozen([watch.read() for watch in self._outside.watches])
        self._outside.restore()
        return is_the_same

    def _calls_only_the_plain(self, node: ast.stmt, functions: list[Any]) -> bool:
        calls = (each for code in (node, *functions) for each in ast.walk(code) if isinstance(each, ast.Call))
        known = {*PURE, *OF_CONTAINERS, "print", *(each.name for each in functions)} - {"remove", "copy"}  # of a file
        has_only_plain_objects = not Outside(map(self._names.get, reads(node))).foreign  # and so no database
        return all(last_name(call.func) in known for call in calls) and has_only_plain_objects
