"""Is it a good game? Comebacks, changes of lead, and rounds that are idle or no longer matter."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from ..engine.shortcuts import solver_for
from ..exact import Exact, fraction, fraction_or_inf
from ..model.random_source import RandomSource
from ..model.steps import UNFINISHED, Playable
from ..work import Progress, Work, only_fractions
from .columns import DRAMA
from .course import WAY_ON, Course

_SAMPLES = 6
_MOST_ROUNDS = 2_000  # of a sample
_MOST_STEPS = 20_000


class SampleGame(NamedTuple):
    """One game played by luck, for drawing: about A's chance after 0, 1, 2... rounds."""

    chances: list[float]
    outcome: Hashable


@dataclass(frozen=True)
class Drama:
    """Four measures of how a game goes. What does not exist is `None`.

    The favourite is the side with the greater chance to win as a round begins.
    """

    comeback: Fraction | None  # given that someone wins, the chance that the loser was at some time the favourite
    lead_changes: Fraction  # the mean number of times that the favourite changes
    idle: Fraction | None  # the share of rounds after which both sides hold what they held before
    foregone: Fraction | None  # the share of rounds that begin with a side's chance at 95% or more
    mean: Exact  # the mean length in rounds
    notes: tuple[str, ...]
    _seed: int = field(repr=False, compare=False)
    _samples: tuple[SampleGame, ...] = field(repr=False, compare=False)


def drama(game: Playable, *, seed: int = 1, progress: Progress | None = None, no_limit: bool = False) -> Drama:
    """Four exact measures of how a game goes. The seed is only for the sample games that `plot` draws."""
    work, random = Work(progress, no_limit), RandomSource(seed)
    with only_fractions(WAY_ON):
        solver = solver_for(game, work)
        solver.model.keep_ways_in_order()
    course, found = Course(solver), dict[str, Any]()
    with work.stage():
        for name in DRAMA:
            with work.stage(1 / len(DRAMA)):
                (value,) = course.measure(name)
            found[name] = None if value is None else fraction(value)
        samples = tuple(_sample(course, random) for _ in range(_SAMPLES))
    mean, notes = fraction_or_inf(course.means[0]), (*solver.notes, *course.notes)
    return Drama(**found, mean=mean, notes=notes, _seed=random.seed, _samples=samples)


def _sample(course: Course, random: RandomSource) -> SampleGame:
    chain, chances = course.rounds.chain, list[float]()
    state = chain.starts[0]
    for _ in range(_MOST_STEPS):
        if state in chain.ends:
            return SampleGame([*chances, float(chain.ends[state] == "a")], chain.ends[state])
        if rounds := min(chain.rounds[state], _MOST_ROUNDS + 1):
            chances += [float(course.chances["a"][course.rounds.position[state]])] * rounds
        if len(chances) > _MOST_ROUNDS:
            break
        state = random.weighted(chain.row(state))
    return SampleGame(chances[: _MOST_ROUNDS + 1], UNFINISHED)
