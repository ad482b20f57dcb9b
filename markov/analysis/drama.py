"""Is it a good game? Comebacks, changes of lead, and rounds that are idle or no longer matter.

With p and q the chances that A and B win from where a round begins, the favourite is A if p > q and B if q > p.
Each measure is then the value v of some rewards c, from (I - Q) v = c, for all starts at once:

- comeback is 1 - (u + w) / (p + q). Here u is A's chance in the chain that stops wherever B is the favourite, and
  w is B's likewise.
- lead changes reward each round that has a favourite with the chance that the next favourite is the other side.
- idle rewards each round with the chance that it changes nothing, and foregone rewards each settled round with 1.
"""

from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property
from typing import Any, NamedTuple

from ..engine import absorption
from ..engine.chain import Size
from ..engine.shortcuts import solver_for
from ..engine.solver import Solver
from ..limits import SMALLER, Progress, limited, only_fractions, require, tracked
from ..model.random_source import RandomSource
from ..model.steps import RESULTS, UNFINISHED, Playable
from ..ratios import Exact, Ratio, fraction, fraction_or_inf, mpq, over_one_denominator
from .beginnings import Beginnings
from .columns import DRAMA

_SETTLED = mpq(95, 100)
_OTHER = {"a": "b", "b": "a"}
_SAMPLES = 6
_MOST_ROUNDS, _MOST_STEPS = 2_000, 20_000  # of a sample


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
    goal: str | None  # of best play, where anyone has a choice
    _seed: int = field(repr=False, compare=False)
    _samples: tuple[SampleGame, ...] = field(repr=False, compare=False)

    def record(self) -> dict[str, Any]:
        """As `--format json` gives it, with the numbers still exact."""
        return {"drama": {name: getattr(self, name) for name in DRAMA}, "rounds": {"mean": self.mean}}


def drama(game: Playable, *, seed: int = 1, progress: Progress | None = None, no_limit: bool = False) -> Drama:
    """Four exact measures of how a game goes. The seed is only for the sample games that `plot` draws."""
    random, found = RandomSource(seed), dict[str, Any]()
    with limited(progress, no_limit), only_fractions():
        solver = solver_for(game)
        course = Course(solver)
        for name in tracked(DRAMA, 1):
            (value,) = course.measure(name)
            found[name] = None if value is None else fraction(value)
        samples = tuple(_sample(course, random) for _ in range(_SAMPLES))
        mean, notes = fraction_or_inf(course.means[0]), (*solver.notes, *course.notes)
        return Drama(**found, mean=mean, notes=notes, goal=solver.goal.line, _seed=random.first_seed, _samples=samples)


def _sample(course: "Course", random: RandomSource) -> SampleGame:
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


def drama_size(size: Size) -> float:
    """The four measures take about nine solves, two of which keep an answer for every state."""
    return 9 * max(size.chain, size.fractions)


class Course:
    """The measures of drama for all of a solver's starts, with the chances that they share."""

    def __init__(self, solver: Solver) -> None:
        self._solver, self._notes = solver, list[str]()
        solver.model.require_positions("Drama")
        if solver.size:
            require(drama_size(solver.size), f"The drama of {solver.problem.title.removeprefix('Following ')}", SMALLER)

    def measure(self, name: str) -> list[Ratio | None]:
        """One of the four, by its name: a value for each start, or `None` where it does not exist."""
        with only_fractions():  # bounds cannot tell that two chances are equal
            found: list[Ratio | None] = getattr(self, f"_{name}")()
        return found

    @cached_property
    def rounds(self) -> Beginnings:
        return Beginnings(self._solver)

    @property
    def notes(self) -> list[str]:
        if set(self._solver.results) <= set(RESULTS):
            return self._notes
        return [*self._notes, "Drama is between A and B. An outcome other than 'a' or 'b' counts as nobody's win."]

    @cached_property
    def _endless(self) -> set[int]:
        return absorption.may_never_end(self.rounds.chain)

    @cached_property
    def chances(self) -> dict[str, dict[int, Ratio]]:
        """Each side's chance to win, by position: at each start, and wherever a round begins."""
        chain = self._solver.chain
        wanted = list({*chain.starts, *self.rounds.position.values()})
        a = absorption.chances(chain, "a", wanted)
        if set(chain.ends.values()) <= _OTHER.keys() and not self._endless:
            b = [1 - chance for chance in a]
        else:
            b = absorption.chances(chain, "b", wanted)
        return {"a": dict(zip(wanted, a, strict=True)), "b": dict(zip(wanted, b, strict=True))}

    @cached_property
    def _favoured(self) -> dict[str, list[int]]:
        """For each side, the states whose rounds begin with it as the favourite."""
        chances, positions = self.chances, self.rounds.position.items()
        return {
            side: [state for state, at in positions if chances[side][at] > chances[other][at]]
            for side, other in _OTHER.items()
        }

    def _wins(self, side: str) -> list[int]:
        return [state for state, outcome in self.rounds.chain.ends.items() if outcome == side]

    def _reaching(self, goals: Iterable[int], stops: Iterable[int], starts: Collection[int]) -> list[Ratio]:
        """From each start, the chance to reach one of the goals, if play goes no further than any of the stops."""
        stopped = self.rounds.chain.playing({state: state for state in stops})
        return absorption.values(stopped, dict.fromkeys(goals, 1), starts)

    def _total(self, rewards: Mapping[int, Ratio]) -> list[Ratio]:
        """From each start, the expected sum of the rewards of the states that play visits."""
        chain, (whole, scale) = self.rounds.chain, over_one_denominator(rewards)
        return [total / scale for total in absorption.values(chain, whole, chain.starts)]

    def _comeback(self) -> list[Ratio | None]:
        favoured, starts = self._favoured, self.rounds.chain.starts
        a, b = (self._reaching(self._wins(side), favoured[other], starts) for side, other in _OTHER.items())
        won = (self.chances["a"][start] + self.chances["b"][start] for start in self._solver.chain.starts)
        return [1 - (u + w) / either if either else None for u, w, either in zip(a, b, won, strict=True)]

    def _lead_changes(self) -> list[Ratio]:
        chain, favoured = self.rounds.chain, self._favoured
        decided = {*favoured["a"], *favoured["b"]}
        rewards = {}
        for side, other in _OTHER.items():
            theirs = dict.fromkeys([*favoured[other], *self._wins(other)], 1)
            undecided = {to for state in favoured[side] for to in chain.successors(state)} - decided - chain.ends.keys()
            if undecided:
                theirs |= zip(undecided, self._reaching(theirs, decided, undecided), strict=True)
            for state in favoured[side]:
                changing = sum(weight * theirs[to] for to, weight in chain.row(state).items() if to in theirs)
                rewards[state] = mpq(changing) / chain.total(state)
        return self._total(rewards)

    def _idle(self) -> list[Ratio | None]:
        """The share of rounds that change nothing. A step of several rounds changes nothing until its last."""
        rounds, chain = self.rounds, self.rounds.chain
        held_next = cache(rounds.held_next)
        rewards = {}
        for state in tracked(list(rounds.position.keys() - self._endless)):
            before: Hashable = rounds.held(state)
            same = sum(weight * held_next(to).get(before, 0) for to, weight in chain.row(state).items())
            rewards[state] = chain.rounds[state] - 1 + mpq(same) / chain.total(state)
        if rounds.has_partial_states:
            self._notes = ["Idle needs a method `holdings`, since an order, a count or a log in the state is not kept."]
            return [None] * len(chain.starts)
        return self._share_of_rounds(rewards)

    def _foregone(self) -> list[Ratio | None]:
        lengths, a, b = self.rounds.chain.rounds, self.chances["a"], self.chances["b"]
        settled = (state for state, at in self.rounds.position.items() if max(a[at], b[at]) >= _SETTLED)
        return self._share_of_rounds({state: lengths[state] for state in settled if state not in self._endless})

    def _share_of_rounds(self, rewards: Mapping[int, Ratio]) -> list[Ratio | None]:
        pairs = zip(self._total(rewards), self.means, strict=True)
        return [None if isinstance(mean, float) or not mean else total / mean for total, mean in pairs]

    @cached_property
    def means(self) -> list[Ratio]:
        chain = self._solver.chain
        return absorption.means(chain, chain.starts)
