"""A game's chain from one start or many, with best play; and the refusal of what is known to be too large."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ..model.model import Model
from ..model.steps import RESULTS, Game
from ..work import Cost, Work
from .chain import Chain, explore
from .lengths.timeline import FEWER_ROUNDS, rounds_cost

if TYPE_CHECKING:
    from .floats.float_chain import FloatChain

_DOUBT = 2  # by which an estimate of fractions may be too high
_NO_GOAL = (
    'The choices in this game have no goal: it has no scores, and never ends in "a" or "b". So the first move '
    "listed is played. Give End a score, which A raises and B lowers, or name the winner."
)


class Size(NamedTuple):
    """A game's own estimate of its chain, so that what is plainly too large can be refused before it starts."""

    states: float
    edges: float
    weight_bits: float  # of the common denominator of one round
    odds: Cost  # of the odds and the mean length
    chain: Cost  # of one solve of the whole chain, where the odds have a shorter way
    spread: Cost  # of the variance
    bounded: Cost | None = None  # of bounds, where they would save anything: little more than exploring the chain


class Explorer:
    """The part of a solver that finds the chain. A shortcut may give `steps`, which play the same round by round."""

    is_plain = False  # whether it is known, without exploring, to have no scores and only the usual results

    def __init__(
        self,
        model: Model,
        work: Work,
        size: Size | None = None,
        steps: Game | None = None,
        starts: Sequence[Any] | None = None,
    ) -> None:
        self.model, self.work, self.size = model, work, size
        self.steps = steps or model
        self.starts = starts or [self.steps.start()]

    @property
    def title(self) -> str:
        return self.model.short_title() if len(self.starts) == 1 else "Following all these games"

    # What is known to be too large

    def admit(self) -> None:
        """Refuse at once a game whose odds are past the limits, in the kind of number that is wanted."""
        size = self.size
        if size and not (self.work.bounds and size.bounded and self.work.allows(size.bounded)):
            self._require(size.odds, self.title)

    def _require(self, cost: Cost, what: str) -> None:
        """An estimate of fractions gets the benefit of the doubt, since their pace will be measured."""
        bounded = self.size and self.size.bounded
        if bounded and self.work.allows(bounded):
            if not self.work.has_time_for(Cost((cost.seconds - bounded.seconds) / _DOUBT, cost.memory)):
                self.work.require_fractions(cost, what)
        else:
            self.work.require(cost, what)

    def require_moments(self) -> None:
        if self.size:
            self._require(self.size.spread, f"The spread of the length of {self.title}")

    def require_rounds(self, rounds: int) -> None:
        if self.size:
            cost = rounds_cost(rounds, self.size.edges, self.size.weight_bits)
            self.work.require_fractions(cost, "Following so many rounds exactly", FEWER_ROUNDS)

    # The chain

    def _explore(self, steps: Game, starts: Sequence[Any], size: Size | None) -> Chain:
        with self.work.stage(0.3):
            chain = explore(steps, starts, self.work, size.states if size else None)
            if chain.scores:
                from .best_play import require_an_end

                require_an_end(chain)
        return chain

    @cached_property
    def open_chain(self) -> Chain:
        """The chain with its decisions open."""
        if self.size:
            self.work.require(self.size.bounded or self.size.chain, self.title)
        return self._explore(self.steps, self.starts, self.size)

    @cached_property
    def floats(self) -> FloatChain:
        from .floats.float_chain import FloatChain

        return FloatChain(self.open_chain, self.work)

    @cached_property
    def play(self) -> dict[int, int]:
        """The state to which best play takes each decision."""
        if not self.open_chain.choosers:
            return {}
        from .best_play import best_play

        with self.work.stage(0.5):
            return best_play(self.open_chain, self.work, lambda: self.floats)

    @property
    def choices(self) -> tuple[Chain, dict[int, int]]:
        """The open chain and best play in the game's own states, with every decision that its rules have."""
        with self.work.stage():
            return self.open_chain, self.play

    @cached_property
    def chain(self) -> Chain:
        """The chain as played."""
        return self.open_chain.playing(self.play) if self.play else self.open_chain

    @property
    def results(self) -> list[Hashable]:
        """The usual three, and any other that the rules can end in, whether or not best play lets them."""
        return list(RESULTS if self.is_plain else dict.fromkeys((*RESULTS, *self.open_chain.ends.values())))

    @property
    def has_scores(self) -> bool:
        return not self.is_plain and bool(self.open_chain.scores)

    @property
    def notes(self) -> tuple[str, ...]:
        return (_NO_GOAL,) if not self.is_plain and self.open_chain.has_no_goal else ()
