"""Finds the outermost loops of a simulator that use luck.

A few real games show where luck is used, however it is called. The source adds the loops that those games have missed.
"""

import ast
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import islice
from types import CodeType, FrameType
from typing import Any

from ..faults import runs_users_code
from ..random_source import RandomSource
from .dice import Dice
from .scripts import RealLuck
from .source import SCOPES, file_of, own_nodes
from .throws import Request
from .vocabulary import Vocabulary

LOOPS = ast.For, ast.While
_GAMES, _REQUESTS = 20, 2000


class _Watched(RealLuck):
    """Notes the loops that are running at each request, from the outermost, each with its depth in calls."""

    def __init__(self) -> None:
        super().__init__(RandomSource(0), lambda _: 0)
        self.nests: set[tuple[tuple[int, Any], ...]] = set()

    def luck(self, request: Request, number: int, weights: Any) -> Any:
        if self.asked > _REQUESTS:
            self.halt(LookupError())
        frames = list[FrameType]()
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code is not Dice._run.__code__:
            frames += [frame] if runs_users_code(frame) else []
            frame = frame.f_back
        calls = enumerate(reversed(frames))
        self.nests.add(tuple((depth, loop) for depth, each in calls for loop in _loops_at(each.f_code, each.f_lasti)))
        return super().luck(request, number, weights)


@cache
def _loops_at(code: CodeType, offset: int) -> list[Any]:
    """Those around an instruction. What a `for` goes through is worked out before its first pass."""
    tree, (line, _, column, _) = file_of(code).functions.get(code), next(islice(code.co_positions(), offset // 2, None))
    found = []
    for loop in (node for node in own_nodes(tree.body if tree else []) if isinstance(node, LOOPS)):
        first, last = loop.test if isinstance(loop, ast.While) else loop.body[0], loop.body[-1]
        if (first.lineno, first.col_offset) <= (line or 0, column or 0) <= (last.end_lineno, last.end_col_offset):
            found.append(loop)
    return sorted(found, key=lambda loop: loop.lineno)


def outermost_loops(play: Callable[[], Any], tree: Any, vocabulary: Vocabulary, dice: Dice) -> set[Any]:
    """Those of the function or, if it has none, of the nearest helpers that have some."""
    source = _Watched()
    with suppress(Exception, SystemExit):  # exploring will meet it in its turn
        for _ in range(_GAMES):
            dice._run(source, play, ())
    nests = list(filter(None, source.nests))
    nearest = min((nest[0][0] for nest in nests), default=0)
    played = {nest[0][1] for nest in nests if nest[0][0] == nearest}
    read, level, nearer = _as_read(vocabulary, tree)
    if not played:
        return set(read)
    if not played.isdisjoint(_own_loops(level)):
        return played.union(read) - {loop for nest in nests for _, loop in nest[1:]} or played
    is_deeper = not nearer or played <= set(_own_loops(vocabulary.called_from(level)))
    return set(read) if read and is_deeper and played.isdisjoint(_own_loops(nearer)) else played


def _own_loops(functions: list[Any]) -> list[Any]:
    nodes = own_nodes([node for tree in functions for node in tree.body], (*SCOPES, *LOOPS))
    return [node for node in nodes if isinstance(node, LOOPS)]


def _as_read(vocabulary: Vocabulary, tree: Any) -> tuple[list[Any], list[Any], list[Any]]:
    """The nearest loops that surely use luck; the functions as near as theirs; and those that are nearer."""
    level, met = [tree], list[Any]()
    while level:
        if loops := [loop for loop in _own_loops(level) if vocabulary.surely_uses_luck(loop)]:
            called = {node for each in vocabulary.called_from(loops) for node in ast.walk(each)}
            return [loop for loop in loops if loop not in called] or loops, level, met
        met += level
        level = [each for each in vocabulary.called_from(level, at_once=True) if each not in met]
    return [], [], met
