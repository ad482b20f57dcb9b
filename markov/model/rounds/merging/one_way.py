"""Follows a single way through the blocks: as far as is certain after a move, or as real dice have fallen."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from ...inner import REFUSED
from ..dice import AnyMove
from ..throws import Request, Throw
from .blocks import NO_EFFECT, ONE, BlockRunner, BlockScript, Law, Outcome, Pause, waiting_for
from .program import Block, Node
from .source import UnmergeableError
from .values import Aliased, Values

_MOST_BLOCKS = 100_000


class _Certain(BlockScript):
    """Pauses at the first roll."""

    def _first_answer(self, at: int, request: Request, n: int, die: Any) -> Any:
        self._leave(Pause(tuple(self._answers), None, None), NO_EFFECT)


class OneWay(BlockRunner):
    """Goes on until luck or a decision comes next, or the function returns."""

    script: type[BlockScript] = _Certain

    def called(self, entry: Block, values: Values) -> Law:
        return [(self._onwards(entry, values), ONE)]

    def resumed(self, block: Block, values: Values, pause: Pause, move: Any) -> Outcome:
        """Where a decision leads."""
        if pause.callee is None:
            return self._onwards(block, values, *pause.given, move)
        inner, later = self.remembered(self._helper_resumed, block, pause, move)
        return (block, values, inner[2], later) if later else self._onwards(block, values, *pause.given, inner)

    def _helper_resumed(self, _block: Block, pause: Pause, move: Any) -> tuple[Outcome, Pause | None]:
        """Where a helper's decision leads, and its caller's pause if it has not returned. All its callers share it."""
        assert pause.callee
        inner = self.resumed(*pause.callee, move)
        return inner, inner[3] and waiting_for(pause, inner)

    def _onwards(self, block: Block, values: Values, *given: Any) -> Outcome:
        so_far: Any = NO_EFFECT
        for _ in range(_MOST_BLOCKS):
            part = block.touched_part if type(values) is not Aliased else None  # as in `block_law`, but far faster
            law = self.remembered(self._run, block, part(values) if part else values, *given)
            (((target, after, effect, pause), _),) = law
            if part and target:
                after = block.rejoin(target)(values, after)
            so_far |= effect
            if pause or target is None:
                return target, after, so_far, pause
            block, values, given = target, after, ()
        raise UnmergeableError(f"it passes over {_MOST_BLOCKS:,} statements with no decision")


class _Retold(BlockScript):
    """Answers as the real dice did."""

    _runner: "ToldWay"

    def _first_answer(self, at: int, request: Request, n: int, die: Any) -> Any:
        if at < len(self._answers) or not self._runner.told or (answer := self._runner.told.popleft()) is REFUSED:
            return super()._first_answer(at, request, n, die)  # which raises the error again
        self._answers.append(answer)
        return answer

    def _first_move(self, at: int, side: Hashable, moves: Iterable[AnyMove], in_turn: bool) -> AnyMove:
        if at < len(self._answers) or not self._runner.told:
            return super()._first_move(at, side, moves, in_turn)
        self._answers.append(self._runner.told.popleft())
        self._asked = at
        return self.choose(side, moves, in_turn=in_turn)  # as one that has its answer


class ToldWay(OneWay):
    """Finds the place of a decision from the answers that led to it."""

    script = _Retold
    told: deque[Any]

    def remembered(self, find: Callable[..., Any], node: Node, values: Values, *more: Any) -> Any:
        return find(node, values, *more)

    def die_of(self, function: Any, arguments: Values, keywords: dict[str, Any], as_bag: bool) -> Throw:
        return self._new_die(function, arguments, keywords, as_bag)
