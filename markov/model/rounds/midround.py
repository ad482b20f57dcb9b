"""The states that following a round adds, and the step that its ways make. A game of steps never loads them."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import repeat
from math import lcm
from typing import Any, TypeAlias

from ..inner import REFUSED, Inner, Points
from ..steps import Chance, Choice, End, Step

Ways: TypeAlias = dict[tuple[int, Points, int], dict[Any, int]]  # weights, by rounds, score and denominator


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
    score: Points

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
