"""What is to be solved: a game from one start or many, and its chain."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..bounds import UnprovenError
from ..limits import LongFractionsError, require
from ..model.model import Model
from ..model.steps import BOTH, Game
from .chain import Chain, Size, explore

if TYPE_CHECKING:
    from .bounded.float_chain import FloatChain
    from .mixing.near_mixes import NearMixes
    from .mixing.secret import SecretChoices


class Problem:
    """A game and its starts, with the chain that is explored from them.

    Both arithmetics of a solver share it. A shortcut may give `steps`, which play the same round by round.
    """

    def __init__(
        self, model: Model, size: Size | None = None, steps: Game | None = None, starts: Sequence[Any] | None = None
    ) -> None:
        self.model, self.size, self.steps = model, size, steps or model
        self.starts = starts or [self.steps.start()]

    @property
    def title(self) -> str:
        return self.model.short_title() if len(self.starts) == 1 else "Following all these games"

    @cached_property
    def open_chain(self) -> Chain:
        """The chain with its decisions open."""
        if self.size:
            require(self.size.chain, self.title)
        chain = explore(self.steps, self.starts, self.size)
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
        from .mixing.near_mixes import near_mixes

        assert self.secret_choices
        return near_mixes(self.secret_choices)

    @cached_property
    def mixed_chain(self) -> Chain:
        """The open chain, with each secret choice played by exactly the best mixes."""
        if not (secrets := self.secret_choices):
            return self.open_chain
        from .mixing.exact_mixes import exact_mixes

        try:
            return secrets.mixed(exact_mixes(secrets, lambda: self.near_mixes.mixes))
        except UnprovenError:
            raise LongFractionsError("Floats cannot find the best mixes here") from None

    @cached_property
    def floats(self) -> FloatChain:
        """The same in floats, which prove bounds and rule out moves."""
        from .bounded.float_chain import FloatChain

        return FloatChain(self.mixed_chain)
