"""What is known of a log before it is read: what the user has said, and the words of its game."""

from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from ..engine.shortcuts import solver_for
from ..engine.solver import Solver
from ..errors import InputError, MarkovError, quoted, whole_number
from ..games import all_games
from ..model.model import Model, adapt
from ..model.settings import Rules
from ..model.steps import RESULTS
from .cells import cleaned, is_number, usual_result
from .lexicon import BY_WHO_IS_OUT, TRUTHS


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


def vocabulary_of(game: Any) -> Vocabulary:
    """The words that a log of a game may use. Without a game, they are those of all ours."""
    if game is None:
        return Vocabulary(RESULTS, [each.rules_type for each in all_games()])
    model = adapt(game)
    if model.is_built_in:  # their outcomes are known without exploring
        return Vocabulary(RESULTS, [type(model.settings)])
    if model not in _KNOWN:
        solver = solver_for(model, "auto")
        by_running_out = _is_lost_by_running_out(solver)
        _KNOWN[model] = Vocabulary(tuple(solver.results), [type(model.settings)], solver.has_scores, by_running_out)
    return _KNOWN[model]


def _is_lost_by_running_out(solver: Solver) -> bool:
    chain = solver.open_chain
    ends = ((solver.model.holdings(chain.states[state]), end) for state, end in chain.ends.items())
    return all(held and BY_WHO_IS_OUT.get((held[0].left <= 0, held[1].left <= 0), end) == end for held, end in ends)


class Options:
    """`columns` are by role, `labels` give the result that each stands for, and `games` is for each row of totals."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        columns: Mapping[str, object],
        labels: Mapping[str, object],
        ignore_rounds: bool,
        games: int | None,
    ) -> None:
        self.vocabulary, self.ignore_rounds = vocabulary, ignore_rounds
        self._settings = {name.lower().replace("_", "-") for each in vocabulary.rules for name in each.names()}
        self.labels: dict[str, Hashable] = {}
        for result, label in labels.items():
            if label is not None and self.labels.setdefault(cleaned(label), result) != result:
                raise InputError(f"The label {quoted(label)} is given for two results. Give each its own.")
            if label is not None and cleaned(label) in ("null", "none"):  # a JSON null reads as an empty cell
                self.labels.setdefault("", result)
        for outcome in vocabulary.outcomes:
            if outcome not in RESULTS:
                self.labels.setdefault(cleaned(str(outcome)), outcome)
        self.columns = {role: str(name) for role, name in columns.items() if name is not None}
        if ignore_rounds and "rounds" in self.columns and not self.lacks("rounds"):
            raise InputError("--rounds-column and --ignore-rounds contradict each other. Keep one.")
        self.games = None if games is None else whole_number(games, "The number of games", 1)

    def result(self, cell: object) -> Hashable | None:
        return self.labels.get(cleaned(cell), usual_result(cell))

    def looks_like_result(self, cell: object) -> bool:
        return self.result(cell) is not None or cleaned(cell) in TRUTHS

    def has_result(self, cells: Iterable[object]) -> bool:
        return any(map(self.looks_like_result, cells))

    def looks_like_value(self, cell: object) -> bool:
        return is_number(cell) or self.looks_like_result(cell)

    def lacks(self, role: str) -> bool:
        """Whether the user has said that no column has this role."""
        return cleaned(self.columns.get(role)) == "none"

    def setting(self, name: object) -> str | None:
        """The game's setting that goes by this name."""
        spelled = cleaned(name).replace("_", "-").replace(" ", "-")
        return spelled if spelled in self._settings else None
