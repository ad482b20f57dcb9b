"""Between equal sides, a position and its mirror image are as likely, so the odds need only half the chain."""

from collections import defaultdict
from functools import cached_property

from ...engine import absorption
from ...engine.arithmetic import ExactArithmetic
from ...engine.problem import Problem
from ...model.steps import Chance, Game, Step


class _LeaderFirst:
    """The game with the side that has more dice always called A."""

    def __init__(self, game: Game) -> None:
        self._game = game

    def start(self) -> object:
        return self._game.start()

    def step(self, state: tuple[int, int]) -> Step:
        step = self._game.step(state)
        if not isinstance(step, Chance):
            return step
        weights: dict[tuple[int, int], int] = defaultdict(int)
        for target, weight in step.weights.items():
            weights[target if target[0] >= target[1] else target[::-1]] += weight
        return Chance(weights, step.rounds)


class MirrorArithmetic(ExactArithmetic):
    """Finds the odds between equal sides from half the chain."""

    @cached_property
    def summaries(self) -> list[absorption.OddsAndMean]:
        whole = self.problem
        half = Problem(whole.model, whole.size, _LeaderFirst(whole.steps), whole.starts)
        odds, mean = absorption.summary(half.open_chain, 0)
        return [absorption.OddsAndMean(odds | dict.fromkeys("ab", odds["a"] / 2), mean)]
