"""What is known of a log before it is read: what the user has said, and the words of its game."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from ..display import as_logged
from ..engine.shortcuts import solver_for
from ..engine.solver import Solver
from ..errors import InputError, MarkovError, quoted, whole_number
from ..games import all_games
from ..model.model import Model, adapt
from ..model.settings import Rules
from ..model.steps import RESULTS
from .cells import cleaned, is_number, usual_result
from .lexicon import BY_WHO_IS_OUT, TRUTHS


class GameWords(NamedTuple):
    """What a game adds to the lexicon."""

    outcomes: tuple[Hashable, ...]
    rules: list[type[Rules]]  # of each game that the log may be of
    has_scores: bool = False
    is_lost_by_running_out: bool = True
    possible: tuple[Hashable, ...] = ()  # the outcomes that can happen, in a game that has some of its own
    only_parts: str = ""  # what to say of a log of whole games, if only their parts can be checked

    def takes(self, setting: str, value: str) -> bool:
        for each in self.rules:
            with suppress(MarkovError):
                each.of([(setting, value)])
                return True
        return False


_KNOWN: WeakKeyDictionary[Model, GameWords] = WeakKeyDictionary()  # it is asked to read a log, and again to judge it


def vocabulary_of(game: Any) -> GameWords:
    """The words that a log of a game may use. Without a game, they are those of all ours."""
    if game is None:
        return GameWords(RESULTS, [each.rules_type for each in all_games()])
    model = adapt(game)
    if model.is_built_in:  # their outcomes are known without exploring
        return GameWords(RESULTS, [type(model.settings)], only_parts=model.game_type.only_parts)
    if model not in _KNOWN:
        solver = solver_for(model, "auto")
        by_running_out = _is_lost_by_running_out(solver)
        possible = tuple(dict.fromkeys(solver.open_chain.ends.values())) if len(solver.results) > len(RESULTS) else ()
        rules = [type(model.settings)]
        _KNOWN[model] = GameWords(tuple(solver.results), rules, solver.has_scores, by_running_out, possible)
    return _KNOWN[model]


def _is_lost_by_running_out(solver: Solver) -> bool:
    chain = solver.open_chain
    ends = ((solver.model.holdings(chain.states[state]), end) for state, end in chain.ends.items())
    return all(held and BY_WHO_IS_OUT.get((held[0].left <= 0, held[1].left <= 0), end) == end for held, end in ends)


class Options:
    """`columns` are by role, `labels` give the result that each stands for, and `games` is for each row of totals."""

    def __init__(
        self,
        vocabulary: GameWords,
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
        self._exact: dict[str, Hashable] = {}  # a game's own outcomes outrank every other word
        self.written: dict[str, str] = {}  # each as `simulate` writes it, with a plain label for it
        spellings = defaultdict(list)
        for number, outcome in enumerate(vocabulary.possible):
            if cleaned(text := str(outcome)) not in self.labels:
                self._exact[text] = outcome
                spellings[cleaned(text)].append(outcome)
                self.written[as_logged(outcome)] = label = f"outcome{number}of{len(vocabulary.possible)}"
                self.labels[label] = outcome
        self.alike = {text for text, outcomes in spellings.items() if len(set(outcomes)) > 1}
        self.labels |= {text: outcomes[0] for text, outcomes in spellings.items() if outcomes[0] not in RESULTS}
        # In Windows-1252, a letter with an accent is read as one that is not known.
        self.labels = {
            re.sub("[\xa0-\xff]", "\ufffd", label): each for label, each in self.labels.items()
        } | self.labels
        self.columns = {role: str(name) for role, name in columns.items() if name is not None}
        if ignore_rounds and "rounds" in self.columns and not self.lacks("rounds"):
            raise InputError("--rounds-column and --ignore-rounds contradict each other. Keep one.")
        self.games = None if games is None else whole_number(games, "The number of games", 1)

    def result(self, cell: object) -> Hashable | None:
        """The result that a cell names, or None. Outcomes whose names are alike must be written exactly."""
        if self._exact and str(cell) in self._exact:
            return self._exact[str(cell)]
        return None if (label := cleaned(cell)) in self.alike else self.labels.get(label, usual_result(cell))

    def looks_like_result(self, cell: object) -> bool:
        return self.result(cell) is not None or cleaned(cell) in TRUTHS or cleaned(cell) in self.labels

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
