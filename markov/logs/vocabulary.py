"""The words that a log of a game may use: its outcomes, and its settings."""

from collections.abc import Hashable
from contextlib import suppress
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from ..engine.shortcuts import has_shortcuts, solver_for
from ..engine.solver import Solver
from ..errors import MarkovError
from ..games import all_games
from ..model.model import Model, adapt
from ..model.settings import Rules
from ..model.steps import RESULTS
from ..work import Work
from .lexicon import BY_WHO_IS_OUT


class Vocabulary(NamedTuple):
    """What a game adds to the lexicon."""

    outcomes: tuple[Hashable, ...]
    rules: list[type[Rules]]  # of each game that the log may be of
    has_scores: bool = False
    is_lost_by_running_out: bool = True

    def takes(self, setting: str, value: str) -> bool:
        for each in self.rules:
            with suppress(MarkovError):
                each.of([(setting, value)])
                return True
        return False


_KNOWN: WeakKeyDictionary[Model, Vocabulary] = WeakKeyDictionary()  # it is asked to read a log, and again to judge it


def vocabulary_of(game: Any, work: Work) -> Vocabulary:
    """Without a game, it is that of all ours."""
    if game is None:
        return Vocabulary(RESULTS, [each.rules_type for each in all_games()])
    model = adapt(game)
    if has_shortcuts(model):  # their outcomes are known without exploring
        return Vocabulary(RESULTS, [type(model.settings)])
    if model not in _KNOWN:
        with work.stage(0.1):
            solver = solver_for(model, work)
            by_running_out = _is_lost_by_running_out(solver)
            _KNOWN[model] = Vocabulary(tuple(solver.results), [type(model.settings)], solver.has_scores, by_running_out)
    return _KNOWN[model]


def _is_lost_by_running_out(solver: Solver) -> bool:
    chain = solver.open_chain
    ends = ((solver.model.holdings(chain.states[state]), end) for state, end in chain.ends.items())
    return all(held and BY_WHO_IS_OUT.get((held[0].left <= 0, held[1].left <= 0), end) == end for held, end in ends)
