"""The places at which a merged round is paused, as states of the chain."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any

from ...inner import REFUSED, Inner
from .blocks import Pause
from .program import REST_OF_LOOP, Block
from .rewriting import HIDDEN
from .values import UNBOUND, Aliased, Values, thaw

ALIASED = 4  # beside the flags of an effect


class Place(tuple[Any, ...], Inner):
    """The round's first state, flags, the block, the pause, and the variables. It is flat, since there are millions.

    A place that can no longer end the game or call `untimed` has had its time counted, and forgets that state. So the
    same place is reached from many.
    """

    __slots__ = ()
    state: Any = property(itemgetter(0))

    @property
    def frame(self) -> tuple[Block, Values, Pause]:
        return self[2], Aliased(self[4:]) if self[1] & ALIASED else self[4:], self[3]

    def frames(self) -> list[tuple[Block, Values, Pause]]:
        """The round's, and those of the helpers that are under way."""
        found = [self.frame]
        while callee := found[-1][2].callee:
            found.append(callee)
        return found

    def variables(self) -> dict[str, Any]:
        """The live variables by the game's own names. A helper's hide its caller's."""
        return {name: v for block, values, _ in self.frames() for name, v in named_values(block, values).items()}

    def answers(self) -> list[Any]:
        """What has been rolled, chosen or returned in the statements that are half done, and so has no name yet."""
        given = [answer for _, _, pause in self.frames() for answer in pause.given if answer not in (None, REFUSED)]
        return [thaw(each[1])[1] if _is_a_result(each) else each for each in given]

    def operands(self) -> list[Any]:
        """The values of the parts of a half-done statement that have been worked out already."""
        return [
            value
            for block, values, _ in self.frames()
            for name, value in zip(block.program.variables, thaw(values), strict=True)
            if name in block.live and name.startswith(f"{HIDDEN}part_") and not callable(value)
        ]

    def moment(self, describe: Callable[[Any], str]) -> str:
        block, _, pause = self.frames()[-1]
        known = [*(f"{name}={value!r}" for name, value in self.variables().items()), *map(str, self.answers())]
        return (
            f"{'choosing' if pause.decision else 'rolling'} at line {block.line}"
            + f" with {', '.join(known)}" * bool(known)
        )


def _is_a_result(answer: Any) -> bool:
    return (
        type(answer) is tuple and len(answer) == 4 and answer[0] is answer[3] is None and isinstance(answer[1], tuple)
    )


def named_values(block: Block, values: Values) -> dict[str, Any]:
    """The game's own variables that are live at a block. `to_go_12` is what is left of a `for` at line 12."""
    named = dict(zip(block.program.variables, thaw(values), strict=True))
    is_own = (name for name in block.program.in_order if name in block.live and not name.startswith((HIDDEN, "__")))
    found = {name: named[name] for name in is_own if named[name] is not UNBOUND and not callable(named[name])}
    for name in sorted(name for name in block.live if name.startswith(REST_OF_LOOP)):
        found[f"to_go_{name.split('_')[3]}"] = len(list(named[name]))
    return found
