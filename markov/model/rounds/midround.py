"""The states of a chain that lie inside a round, or that remember more than the game's own state does."""

from collections import Counter
from collections.abc import Callable, Iterator
from types import CellType, ModuleType
from typing import Any

from ..inner import FORGOTTEN, PASSES_LEFT, Inner, Snapshot, own, shown
from .dice import Dice
from .folding import settled
from .loops import REST, left_of
from .luck import as_the_only_luck
from .machine import BEGAN, STATE, Call, Gain, Node, Run
from .names import set_before
from .recipes import UNBOUND, Building, Copied, Recipe, paired
from .scripts import Script
from .values import contents


class Midround(tuple[Any, ...], Inner):
    """A place."""

    __slots__ = ()

    @property
    def state(self) -> Any:
        return self[self[0].index[BEGAN]] if BEGAN in self[0].index else FORGOTTEN

    @property
    def line(self) -> str | None:
        return self[0].line or None

    @property
    def lines(self) -> list[int]:
        node, found = self[0], []
        while isinstance(node, Run):
            found.append(node.block.line)
            node = node.call.back
        return found[::-1]

    @property
    def is_passing(self) -> bool:
        law = settled(*self[0].onward(self))[1] if type(self[0]) is Gain else None
        return bool(self[0].stops and (law is None or law.decision))

    def moment(self, describe: Callable[[Any], str]) -> str:
        if not self.line:
            return f"on the way to {describe(self[0].variables(self, True)[STATE])}"
        known = [f"{name}={shown(value)}" for name, value in (self.variables() | self.passes()).items()] + list(
            map(shown, self.answers())
        )
        return f"at {self.line.rpartition(', ')[2]}" + (f" with {', '.join(known)}" if known else "")

    def __repr__(self) -> str:
        return self.moment(shown)

    def _each_variable(self) -> list[tuple[Call, str, Any]]:
        """From the outermost call to the innermost."""
        node: Node = self[0]
        calls, call = {}, node.call
        while call:
            calls[call.prefix], call = call, call.back.call
        found = []
        for full, value in node.variables(self, in_order=True).items():
            depth, dot, name = full.partition(".")
            value = contents(value) if type(value) is CellType else value
            if dot and not (value is UNBOUND or callable(value) or isinstance(value, Dice | ModuleType)):
                found.append((calls[depth + dot], name, value))
        return [each for each in found if not hasattr(each[2], "round") or not hasattr(each[2], "start")]

    def variables(self) -> dict[str, Any]:
        """Where several calls have a variable of one name, the outer ones are named as `round.points`."""
        named = [each for each in self._each_variable() if not each[1].endswith("_")]
        named.sort(key=lambda each: (each[0].depth, (*each[0].program.code.co_varnames, each[1]).index(each[1])))
        left, found, forgotten = Counter(name for _, name, _ in named), dict[str, Any](), self.forgotten()
        for call, name, value in named:
            left[name] -= 1
            is_hidden = left[name] or forgotten.get(name, -1) > call.depth
            name = f"{call.program.code.co_name}.{name}" if is_hidden else name
            found[f"{name}.{call.depth}" if name in found else name] = value
        return found

    def frozen_fields(self) -> Iterator[tuple[str, Any]]:
        """The variables that the game has named, with the fields of an object in place of the whole."""
        for full, value in zip(self[0].live, self[2:], strict=True):
            if (name := full.partition(".")[2]) and not name.endswith("_"):
                yield from _frozen_fields(name, value.recipe if type(value) is Copied else value)

    def forgotten(self) -> dict[str, int]:
        found, at = dict[str, int](), self[0]
        while isinstance(at, Run):
            call, line, at = at.call, at.block.line, at.call.back
            for variable, names in set_before(call.program.tree, line, at.call and at.call.program.tree).items():
                if call.prefix + variable not in self[0].index:
                    found = dict.fromkeys(names, call.depth) | found
        return found

    def answers(self) -> list[Any]:
        unnamed = (each for each in self._each_variable() if each[1].endswith("_") and not each[1].startswith(REST))
        return [value for _, _, value in unnamed] + self.within_the_block()

    def passes(self) -> dict[str, Any]:
        if not any(REST in name for name in self[0].live):  # which spares a copy of every variable
            return {}
        rests = [left_of(value) for _, name, value in self._each_variable() if name.startswith(REST) and value]
        return {PASSES_LEFT: rests[0] if len(rests) == 1 else tuple(rests)} if rests else {}

    def within_the_block(self) -> list[Any]:
        """What has been rolled and chosen since its block began."""
        if not (isinstance(node := self[0], Run) and node.given):
            return []
        script = Script(node.given)
        script.shown = []
        with as_the_only_luck(node.machine.plan.dice):
            node.way(self, script)
        return list(map(own, script.shown[: len(node.given)]))


def _frozen_fields(name: str, part: Any) -> Iterator[tuple[str, Any]]:
    match part:
        case Recipe([Building.record, _, fields, *values]):
            yield from zip((f"{name}.{field}" for field in fields), values, strict=True)
        case Recipe([Building.dict_, *items]) if all(type(key) is str for key, _ in paired(items)):
            yield from ((f"{name}[{key!r}]", each) for key, each in paired(items))
        case _:
            yield name, part


class Carrying(Snapshot):
    """A state, with what its rounds have changed outside it. Its `value` is a place at the end of a round."""

    __slots__ = ()

    def thawed(self, in_order: bool = True) -> Any:
        return self.value[0].variables(self.value, in_order)[STATE]
