"""What every kind of log offers: `Evidence` is the log, and a `Judgement` is its tests under one theory."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, Self

import numpy as np

from ..engine.bounded.curves import Floats
from ..errors import InputError, MarkovError, whole_number
from ..logs.log import Log, Settings, Sides
from ..model.game_type import GameType, Matchup
from ..model.model import Model
from ..model.notation import chance
from ..model.settings import Rules
from .report import IMPOSSIBLE, Discrepancy, HypothesisTest, ImpossibleGame, Report
from .statistics.repeats import Repeat
from .theory import Cause, Setup

IMPOSSIBLE_LOG = -30.0  # stands for the logarithm of 0, so that theories that do not fit can still be ranked
_DECK = 52
USUAL_ERROR = 0.01  # to detect


class Terms(NamedTuple):
    """What a log is judged by, and what a pass must cover."""

    alpha: float  # the chance of a false alarm
    detect: float | None
    max_rounds: int | None  # where the simulator gave up
    is_strict: bool
    has_sides: bool = True  # whether the game's sides were given, and are not just an example

    @classmethod
    def read(cls, alpha: object, detect: object, max_rounds: int | None, is_strict: bool) -> Self:
        """The terms as the user gave them."""
        risk = float(chance(alpha, "alpha"))
        if not 1e-30 <= risk < 1:
            raise InputError("Alpha, the chance of a false alarm, must be below 1 and at least 1e-30. Try 0.001.")
        error = None if detect is None else float(chance(detect, "the error to detect"))
        if error is not None and not 1e-30 <= error < 1:
            raise InputError("The error to detect must be below 100% and at least 1e-30. Try 1%.")
        most = None if max_rounds is None else whole_number(max_rounds, "--max-rounds (max_rounds in Python)", 1)
        return cls(risk, error, most, is_strict)


def require_a_part(game_type: GameType, sides: Sequence[str] | None) -> None:
    """Refuse sides that are the two halves of a deck, in a game of which only the battles can be checked."""
    if sides and game_type.only_parts and is_a_split_deck(sides):
        raise InputError(game_type.only_parts)


def is_a_split_deck(sides: Sequence[str]) -> bool:
    return all(re.fullmatch("[0-9]{1,2}", side) for side in sides) and sum(map(int, sides)) == _DECK


class Likelihood(NamedTuple):
    """The log-likelihood of a log under a theory: in `total`, and part by part so that theories can be compared.

    `logs` has -inf for an impossible part, and `times` says how often each came. A long log gives only its first parts.
    """

    total: float
    logs: Floats
    times: Floats

    @classmethod
    def of(cls, chances: Sequence[float], times: Sequence[float]) -> Self:
        is_possible, weights = np.greater(chances, 0), np.array(times, np.float64)
        logs = np.log(chances, out=np.full(len(chances), -np.inf), where=is_possible)
        return cls(float(weights @ np.where(is_possible, logs, IMPOSSIBLE_LOG)), logs, weights)

    @property
    def impossible(self) -> float:
        """How many of the parts cannot happen."""
        return float(self.times[np.isinf(self.logs)].sum())


class Judgement(ABC):
    """One log under one theory.

    A right simulator fails at most alpha of the time, however many games it plays: each p-value is exact or an upper
    bound, and the tests share alpha equally, by Bonferroni's bound. One game or round that has chance 0 fails the log
    too. That takes no share, since a right simulator never logs one.
    """

    terms: Terms
    tests: dict[str, Callable[[], float]]  # each is run only when it is asked for, so the cheapest come first
    notes: Sequence[str] = ()
    untested: Sequence[str] = ()
    is_complete = True  # whether it was possible to run every test, and so to try other theories
    tests_lengths = True  # if the log has any

    @property
    def level(self) -> float:
        """Each test's share of alpha. A hundredth is kept back for rounding, unfollowed lengths and repeated games."""
        return 0.99 * self.terms.alpha / max(len(self.tests), 1)

    def run(self) -> Iterator[HypothesisTest]:
        if self.impossible():
            yield HypothesisTest(IMPOSSIBLE, 0.0)
        for name, test in self.tests.items():
            yield HypothesisTest(name, test())

    def passes(self) -> bool:
        return all(test.p_value > self.level for test in self.run())

    @abstractmethod
    def likelihood(self) -> Likelihood: ...

    @abstractmethod
    def measure(self) -> Report:
        """A report with only the figures: what was logged, what was to be expected, and what could hide."""

    @abstractmethod
    def impossible(self) -> ImpossibleGame | None:
        """The first game or round that has chance 0."""

    @abstractmethod
    def discrepancies(self) -> list[Discrepancy]: ...

    def stopped_early(self) -> int:
        """How many games the log leaves unfinished, where --max-rounds does not account for that."""
        return 0

    def repeat(self) -> Repeat | None:
        return None


class Evidence(ABC):
    """A log of a game that has these `results`."""

    def __init__(self, log: Log, model: Model, results: Sequence[Hashable], terms: Terms) -> None:
        self.log, self.model, self.results, self.terms = log, model, results, terms
        self.games, self.is_trace = log.games, bool(log.trace)
        self.setups = Counter[Setup]()  # with the number of games that have each

    @abstractmethod
    def judge(self, cause: Cause) -> Judgement: ...

    @abstractmethod
    def screening(self) -> Self:
        """A part that is quicker to judge, which a theory must fit before it is tried on the whole."""

    @abstractmethod
    def only(self, games: Sequence[int]) -> Self: ...

    @abstractmethod
    def longest(self) -> int | None:
        """The length of the longest game, which may be a limit."""

    @contextmanager
    def reading(self, place: int, hint: str = "") -> Iterator[None]:
        """Say in any error which line of the log it is about."""
        try:
            yield
        except MarkovError as error:
            raise type(error)(f"{self.log.where(place)}: {error} {hint}".rstrip()) from None

    def read_sides(self, sides: Sides | None, place: int) -> Matchup:
        if sides is None:
            return self.model.sides
        if not (self.model.game_type.has_sides and self.model.can_vary):
            raise InputError("The results give sides, but this game has none. Check one matchup at a time.")
        require_a_part(self.model.game_type, sides)
        with self.reading(place, "If other columns hold the sides, name them with --a-column and --b-column."):
            return self.model.game_type.read_side(sides[0], 0), self.model.game_type.read_side(sides[1], 1)

    def read_settings(self, settings: Settings, place: int) -> Rules:
        rules = self.model.settings
        with self.reading(place, "If the column is no setting, rename it."):
            for typed, text in settings:
                name = rules.canonical_name(typed.strip().replace(" ", "-"))
                # A simulator that gives up at its `limit` is not playing by that house rule.
                if text and not (name == "limit" and text == str(self.terms.max_rounds)):
                    rules = rules.changed(name, rules.names()[name].parse(name, text))
            rules.validate()
        return rules

    def name(self, setup: Setup) -> str:
        """A setup in words, such as `4 v 6, cap=1`. It is empty in a game that has no sides and its usual settings."""
        game_type, usual = self.model.game_type, self.model.settings.everything()
        parts = [f"{name}={value}" for name, value in setup.settings.everything().items() if value != usual[name]]
        if game_type.has_sides and self.model.can_vary:
            parts.insert(0, f"{game_type.show_side(setup.sides[0], 0)} v {game_type.show_side(setup.sides[1], 1)}")
        return ", ".join(parts)
