"""The words that a log of a game may use: its outcomes, and its settings."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from ..engine.shortcuts import has_shortcuts, solver_for
from ..engine.solver import Solver
from ..errors import MarkovError
from ..games import NAMES, all_games
from ..model.model import Model, adapt
from ..model.settings import Rules
from ..model.steps import RESULTS
from ..work import Work
from .lexicon import BY_WHO_IS_OUT
from .options import Vocabulary

_KNOWN: WeakKeyDictionary[Model, Vocabulary] = WeakKeyDictionary()  # it is asked to read a log, and again to judge it


def vocabulary_of(game: Any, work: Work) -> Vocabulary:
    """Without a game, it is that of all ours."""
    if game is None:
        return _vocabulary(RESULTS, [each.rules_type for each in all_games()])
    model = adapt(game)
    if has_shortcuts(model):  # their outcomes are known without exploring
        return _vocabulary(RESULTS, [type(model.settings)])
    if model not in _KNOWN:
        with work.stage(0.1):
            solver = solver_for(model, work)
            _KNOWN[model] = _vocabulary(solver.results, [type(model.settings)])._replace(
                has_scores=solver.has_scores, is_lost_by_running_out=_is_lost_by_running_out(solver)
            )
    return _KNOWN[model]


def _is_lost_by_running_out(solver: Solver) -> bool:
    chain = solver.open_chain
    ends = ((solver.model.holdings(chain.states[state]), end) for state, end in chain.ends.items())
    return all(held and BY_WHO_IS_OUT.get((held[0].left <= 0, held[1].left <= 0), end) == end for held, end in ends)


def _vocabulary(outcomes: Sequence[Hashable], rules: list[type[Rules]]) -> Vocabulary:
    names = frozenset(name.lower().replace("_", "-") for each in rules for name in each.names())
    return Vocabulary(tuple(outcomes), names, partial(_takes, rules), len(rules) == 1, names=frozenset(NAMES))


def _takes(rules: list[type[Rules]], name: str, value: str) -> bool:
    for each in rules:
        try:
            each.of([(name, value)])
        except MarkovError:
            continue
        return True
    return False
