"""What is asked of every kind of log."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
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
    alpha: float
    max_rounds: int | None
    results: Sequence[Hashable]


@dataclass
class Tally:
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
    """`logs` are the log-chances of the log's parts, with -inf for the impossible, and `times` how often each came.

    The parts are the same under every theory. They may be only the first of a long log; `total` is for all of it.
    """

    total: float
    logs: Floats
    times: Floats

    @classmethod
    def of(cls, chances: Floats, times: Floats) -> Self:
        logs = np.log(chances, out=np.full(len(chances), -np.inf), where=chances > 0)
        return cls(float(times @ np.where(chances > 0, logs, IMPOSSIBLE_LOG)), logs, times)


class Judgement(ABC):
    """One log under one theory."""

    battery: Battery
    notes: Sequence[str] = ()
    untested: Sequence[str] = ()
    is_complete = True  # whether it was possible to run every test, and so to try other theories

    @abstractmethod
    def likelihood(self) -> Likelihood: ...

    @abstractmethod
    def tally(self, level: float) -> Tally: ...

    @abstractmethod
    def impossible(self) -> ImpossibleGame | None:
        """The first."""

    @abstractmethod
    def discrepancies(self, level: float) -> list[Discrepancy]: ...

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

    def screening(self) -> Self:
        """A part that is quicker to judge, which a theory must fit before it is tried on the whole."""
        return self

    def only(self, games: slice) -> Self:
        raise NotImplementedError

    def longest(self) -> int | None:
        """The length of the longest game, which may be a limit."""
        return None

    def read_sides(self, sides: Sides | None, place: int) -> Matchup:
        if sides is None:
            return self.model.sides
        if not (self.model.game_type.has_sides and self.model.can_vary):
            raise InputError("The results give sides, but this game has none. Check one matchup at a time.")
        try:
            return self.model.game_type.read_side(sides[0], 0), self.model.game_type.read_side(sides[1], 1)
        except MarkovError as error:
            hint = "If other columns hold the sides, name them with --a-column and --b-column."
            raise type(error)(f"{self.log.where(place)}: {error} {hint}") from None

    def read_settings(self, settings: Settings, place: int) -> Rules:
        rules = self.model.settings
        try:
            for typed, text in settings:
                name = rules.canonical_name(typed.strip().replace(" ", "-"))
                # A simulator that gives up at its `limit` is not playing by that house rule.
                if text and not (name == "limit" and text == str(self.terms.max_rounds)):
                    rules = rules.changed(name, rules.names()[name].parse(name, text))
            rules.validate()
        except MarkovError as error:
            raise type(error)(f"{self.log.where(place)}: {error} If the column is no setting, rename it.") from None
        return rules

    def name(self, setup: Setup) -> str:
        """Such as `4 v 6, cap=1`. It is empty in a game that has no sides and its usual settings."""
        game_type, usual = self.model.game_type, self.model.settings.everything()
        has_sides = game_type.has_sides and self.model.can_vary
        sides = (
            [f"{game_type.show_side(setup.sides[0], 0)} v {game_type.show_side(setup.sides[1], 1)}"]
            if has_sides
            else []
        )
        return ", ".join(sides + [f"{k}={v}" for k, v in setup.settings.everything().items() if v != usual[k]])
