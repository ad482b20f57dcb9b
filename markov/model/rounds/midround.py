"""The moments of a round that are states of the chain: at a decision, and on the way out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..inner import Inner, Score
from ..steps import End
from .dice import REFUSED


@dataclass(frozen=True, slots=True)
class Midround(Inner):
    """The round has been given these answers: what was rolled, drawn and chosen, in order."""

    state: Any
    seen: tuple[Any, ...]

    def moment(self, describe: Callable[[Any], str]) -> str:
        return f"after {', then '.join(str(answer) for answer in self.seen if answer is not REFUSED)}"


@dataclass(frozen=True, slots=True)
class Ended(Inner):
    """The round has returned this end."""

    state: Any
    end: End

    def moment(self, describe: Callable[[Any], str]) -> str:
        return f"ended in {self.end.outcome}"


@dataclass(frozen=True, slots=True)
class Leaving(Inner):
    """The way out of a round whose ways differ in their time or their score."""

    state: Any
    target: Any
    rounds: int
    score: Score

    def moment(self, describe: Callable[[Any], str]) -> str:
        return f"on the way to {describe(self.target)}"
