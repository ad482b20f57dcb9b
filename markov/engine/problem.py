"""What is to be solved: a game from one start or many, its chain, and the refusal of what is known to be too large."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..bounds import UnprovenError
from ..model.model import Model
from ..model.steps import BOTH, Game
from ..work import Cost, LongFractionsError, Work
from .chain import Chain, Size, explore

if TYPE_CHECKING:
    from .bounded.float_chain import FloatChain
    from .mixing.bounded import NearMixes
    from .mixing.secret import SecretChoices

_DOUBT = 2  # by which an estimate of fractions may be too high


class Problem:
    """A game and its starts, with the chain that is explored from them.

    Both back ends of a solver share it. A shortcut may give `steps`, which play the same round by round.
    """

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

    def admit(self) -> None:
        """Refuse at once a game whose odds are past the limits, in the kind of number that is wanted."""
        size = self.size
        if size and not (self.work.bounds and size.bounded and self.work.allows(size.bounded)):
            self.require_fractions(size.odds, self.title)

    def require_fractions(self, cost: Cost, what: str) -> None:
        """Refuse an exact solve by its estimate, which gets the benefit of the doubt: its pace will be measured."""
        bounded = self.size and self.size.bounded
        if bounded and self.work.allows(bounded):
            if not self.work.has_time_for(Cost((cost.seconds - bounded.seconds) / _DOUBT, cost.memory)):
                self.work.require_fractions(cost, what)
        else:
            self.work.require(cost, what)

    @cached_property
    def open_chain(self) -> Chain:
        """The chain with its decisions open."""
        if self.size:
            self.work.require(self.size.bounded or self.size.chain, self.title)
        with self.work.stage(0.3):
            chain = explore(self.steps, self.starts, self.work, self.size.states if self.size else None)
            if chain.choosers or chain.scores:
                from .goal import with_goal

                chain = with_goal(chain)
        return chain

    @cached_property
    def secret_choices(self) -> SecretChoices | None:
        if BOTH not in self.open_chain.choosers.values():
            return None
        from .mixing.secret import SecretChoices

        return SecretChoices(self.open_chain)

    @cached_property
    def near_mixes(self) -> NearMixes:
        from .mixing.bounded import near_mixes

        assert self.secret_choices
        return near_mixes(self.secret_choices, self.work)

    @cached_property
    def mixed_chain(self) -> Chain:
        """The open chain, with each secret choice played by exactly the best mixes."""
        if not (secrets := self.secret_choices):
            return self.open_chain
        from .mixing.exact import exact_mixes

        try:
            with self.work.stage(0.4):
                return secrets.mixed(exact_mixes(secrets, lambda: self.near_mixes.mixes, self.work))
        except UnprovenError:
            raise LongFractionsError("Floats cannot find the best mixes here", "Try a smaller case") from None

    @cached_property
    def floats(self) -> FloatChain:
        """The same in floats, which prove bounds and rule out moves."""
        from .bounded.float_chain import FloatChain

        return FloatChain(self.mixed_chain, self.work)
