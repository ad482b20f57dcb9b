"""Under a time limit of L rounds, the odds come from one game's distribution at round L, with no copy of the chain
for each round. The mean length is the sum, over t < L, of the chance that the game goes on after t rounds.
"""

from collections.abc import Hashable
from functools import cached_property
from itertools import islice

from ...engine.absorption import OddsAndMean
from ...engine.arithmetic import ExactArithmetic
from ...engine.problem import Problem
from ...exact import Ratio
from ...ground import mpq
from ...limits import on_fractions
from ...model.around import by_dice
from ...model.steps import OUTCOMES


class TimedArithmetic(ExactArithmetic):
    """The odds of one start under a time limit, where every step takes one round."""

    def __init__(self, whole: Problem, one_game: Problem) -> None:
        super().__init__(whole)
        self.one_game, self.limit = ExactArithmetic(one_game), whole.model.game.settings.limit

    @cached_property
    def summaries(self) -> list[OddsAndMean]:
        timeline, mean = self.one_game.timeline, mpq()
        timeline.require_exactly(self.limit)
        with on_fractions():
            rounds = islice(timeline.distributions(timeline.starts[0]), self.limit + 1)
            for played, (weights, total) in enumerate(rounds):
                if played < self.limit:
                    mean += mpq(sum(weight for state, weight in weights.items() if state not in timeline.ends), total)
        odds: dict[Hashable, Ratio] = dict.fromkeys(OUTCOMES, mpq())
        for state, weight in weights.items():
            result = by_dice(self.one_game.problem.model, self.one_game.chain.states[state])
            odds[result.outcome] += mpq(weight, total)
        return [OddsAndMean(odds, mean)]
