"""What every kind of log offers: `Evidence` is the log, and a `Judgement` is its tests under one theory."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from ...engine.lengths.curves import Floats
from ...errors import InputError, MarkovError
from ...logs.log import Log, Settings, Sides, Span
from ...model.game_type import Matchup
from ...model.model import Model
from ...model.settings import Rules
from ...work import Work
from ..report import Compared, Discrepancy, ImpossibleGame
from ..statistics.battery import Battery
from ..statistics.repeats import Repeat
from ..theory import Setup, Theory

IMPOSSIBLE_LOG = -30.0  # stands for the logarithm of 0, so that theories that do not fit can still be ranked


class Terms(NamedTuple):
    """What a log is judged by: the chance of a false alarm, where the simulator gave up, and the game's outcomes."""

    alpha: float
    max_rounds: int | None
    results: Sequence[Hashable]


@dataclass
class Measurements:
    """What was logged, beside what was to be expected. The fields are the report's."""

    counts: dict[Hashable, int | None]
    expected: dict[Hashable, float]
    total_rounds: int | None
    expected_rounds: float | None
    detectable: float
    detectable_length: float | None = None
    count_ranges: dict[Hashable, Span] = field(default_factory=dict)
    mean_range: tuple[float, float] | None = None
    changes: list[Compared] = field(default_factory=list)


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
    """One log under one theory."""

    battery: Battery
    notes: Sequence[str] = ()
    untested: Sequence[str] = ()
    is_complete = True  # whether it was possible to run every test, and so to try other theories
    tests_lengths = True  # if the log has any

    @abstractmethod
    def likelihood(self) -> Likelihood: ...

    @abstractmethod
    def measure(self, level: float) -> Measurements: ...

    @abstractmethod
    def impossible(self) -> ImpossibleGame | None:
        """The first game or round that has chance 0."""

    @abstractmethod
    def discrepancies(self, level: float) -> list[Discrepancy]: ...

    def stopped_early(self) -> int:
        """How many games the log leaves unfinished, where --max-rounds does not account for that."""
        return 0

    def repeat(self) -> Repeat | None:
        return None


class Evidence(ABC):
    setups: list[Setup]
    is_trace = False

    def __init__(self, log: Log, model: Model, terms: Terms) -> None:
        self.log, self.model, self.terms = log, model, terms
        self.games = log.games

    @abstractmethod
    def judge(self, theory: Theory, work: Work) -> Judgement: ...

    @abstractmethod
    def games_by_setup(self) -> Mapping[Setup, int]: ...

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
