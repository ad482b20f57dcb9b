"""The states inside a round, which the game itself never sees."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from fractions import Fraction
from itertools import repeat
from math import lcm
from typing import Any, NamedTuple, TypeAlias

from ..errors import LimitError
from .steps import Chance, Choice, End, Step

Score: TypeAlias = int | Fraction | None
Ways: TypeAlias = dict[tuple[int, Score, int], dict[Any, int]]  # weights, by rounds, score and denominator

REFUSED = ...  # stands among a round's answers for a bad request, whose error the round has caught


class Forgotten(Enum):
    STATE = "stands for the state in which a round began, where that no longer matters"
    __hash__ = object.__hash__


FORGOTTEN = Forgotten.STATE


class StartAgainError(LimitError):
    """The rounds are now followed in another way, so the states inside them that were found before no longer hold."""


class Inner:
    """A state inside the round that began in `state`."""

    __slots__ = ()
    state: Any

    def moment(self, describe: Callable[[Any], str]) -> str:
        """Where in the round it lies, in words."""
        raise NotImplementedError

    def variables(self) -> dict[str, Any]:
        """The round's live variables by the game's own names, where they are known."""
        return {}

    def answers(self) -> list[Any]:
        """What has been rolled or chosen beyond those."""
        return []


def origin(state: Any) -> Any:
    """The game's own state: for one inside a round, that in which the round began."""
    return state.state if isinstance(state, Inner) and state.state is not FORGOTTEN else state


class Way(NamedTuple):
    """One way from the beginning of a round to its first decision."""

    decision: Any  # the state of the chain
    answers: tuple[Any, ...]  # what was rolled
    points: Score  # what the round has scored, where the chain has counted that already
    variables: dict[str, Any]  # the round's own, there


@dataclass(frozen=True, slots=True)
class Midround(Inner):
    """The round has been given these answers: what was rolled, drawn and chosen, in order."""

    state: Any
    seen: tuple[Any, ...]

    def answers(self) -> list[Any]:
        return [answer for answer in self.seen if answer is not REFUSED]

    def moment(self, describe: Callable[[Any], str]) -> str:
        return f"after {', then '.join(map(str, self.answers()))}"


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


def is_a_state(result: object) -> bool:
    """Whether a round may return this."""
    try:
        hash(result)
    except TypeError:
        return False
    return result is not None and not isinstance(result, Chance | Choice)


def step_of(state: Any, ways: Ways, may_be_end: bool) -> Step:
    """The ways of a round as a step. One that rolled nothing `may_be_end`, and is then the end itself."""
    if len(ways) == 1:
        (((rounds, score, _), targets),) = ways.items()
        if not any(map(isinstance, targets, repeat(End))):  # most rounds are so
            return Chance(targets, int(rounds), score)
    common = lcm(*(out_of for _, _, out_of in ways))
    costs = {(int(rounds), score) for rounds, score, _ in ways}
    weights: dict[Any, int] = defaultdict(int)
    for (rounds, score, out_of), targets in ways.items():
        scale, is_apart = common // out_of, len(costs) > 1 and (rounds or score is not None)
        for target, weight in targets.items():
            if isinstance(target, End):
                if may_be_end:
                    return target if score is None else replace(target, score=score + (target.score or 0))
                target = Ended(state, target)
            weights[Leaving(state, target, int(rounds), score) if is_apart else target] += weight * scale
    return Chance(weights, *costs.pop()) if len(costs) == 1 else Chance(weights, 0)
