"""Secret choices as matrix games on the states that follow, and the chains in which their mixes are fixed."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeAlias

from ...model.steps import BOTH
from ...ratios import mpq, whole_weights
from ..chain import Chain, Row, SecretPlay
from .matrix_game import Mix, Payoffs

MixPair: TypeAlias = tuple[Mix, Mix]  # A's, and B's

_FLOAT_SCALE = 2**52


class SecretChoices:
    """A chain's secret choices. In each matrix A picks the row, and maximises."""

    def __init__(self, chain: Chain) -> None:
        self.chain = chain
        self.targets: dict[int, list[list[int]]] = {}
        self._moves: dict[int, tuple[list[Hashable], ...]] = {}
        for state in (state for state, side in chain.choosers.items() if side is BOTH):
            pairs = chain.moves(state)
            for_a, for_b = self._moves[state] = tuple(list(dict.fromkeys(each)) for each in zip(*pairs, strict=True))
            self.targets[state] = [[pairs[x, y] for y in for_b] for x in for_a]

    @cached_property
    def is_sure_to_end(self) -> bool:
        return self.chain.is_sure_to_end()

    def payoffs(self, state: int, value: Mapping[int, Any] | Sequence[Any]) -> Payoffs:
        return [[value[target] for target in row] for row in self.targets[state]]

    def mixed(self, mixes: Mapping[int, MixPair]) -> Chain:
        """The chain in which both sides keep to their mixes, so that each secret choice is luck."""
        rows, plays = {}, {}
        for state, pair in mixes.items():
            mine, theirs = weights = list(map(_weights, pair))
            targets = self.targets[state]
            rows[state] = _row(*((targets[i][j], x * y) for i, x in mine.items() for j, y in theirs.items()))
            by_side = zip(self._moves[state], weights, strict=True)
            a, b = ({move: mpq(w.get(i, 0), sum(w.values())) for i, move in enumerate(moves)} for moves, w in by_side)
            plays[state] = SecretPlay(a, b, targets)
        return replace(self.chain.with_rows(rows), secrets=plays)

    def against(self, mixes: Mapping[int, Mix], side: Hashable) -> Chain:
        """The chain in which one side keeps to these mixes. The other chooses first, and new states draw the mix."""
        chain, rows, draws = self.chain, dict[int, Row](), list[Row]()
        for state, mix in mixes.items():
            weights = _weights(mix)
            replies = list(zip(*self.targets[state], strict=True)) if side == "a" else self.targets[state]
            first = len(chain.states) + len(draws)
            rows[state] = dict.fromkeys(range(first, first + len(replies)), 1)
            draws += [_row(*((reply[i], weight) for i, weight in weights.items())) for reply in replies]
        fixed = chain.with_rows(rows, draws)
        fixed.choosers |= dict.fromkeys(mixes, "b" if side == "a" else "a")
        return fixed


def _weights(mix: Mix) -> Row:
    """Whole weights for the moves that are played."""
    if any(isinstance(share, float) for share in mix):
        return {move: weight for move, share in enumerate(mix) if (weight := round(share * _FLOAT_SCALE))}
    return whole_weights({move: mpq(share) for move, share in enumerate(mix) if share})


def _row(*steps: tuple[int, int]) -> Row:
    row = Counter[int]()
    for target, weight in steps:
        row[target] += weight
    return row
