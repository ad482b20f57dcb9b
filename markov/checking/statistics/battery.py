"""The tests that a log is put to, which share alpha equally by Bonferroni's bound."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

IMPOSSIBLE = "impossible game"


class HypothesisTest(NamedTuple):
    name: str
    p_value: float


class Battery:
    """The tests of one log. Each is counted when it is added, and run only when asked for, so add the cheapest first.

    An impossible game takes no share of alpha, since a right simulator never logs one.
    """

    def __init__(self, is_impossible: bool = False) -> None:
        self._is_impossible = is_impossible
        self._tests: dict[str, Callable[[], float]] = {}

    def add(self, name: str, test: Callable[..., float], *arguments: Any) -> None:
        self._tests[name] = partial(test, *arguments)

    def level(self, alpha: float) -> float:
        """Each test's share of alpha. A hundredth is kept back for rounding, unfollowed lengths and repeated games."""
        return 0.99 * alpha / max(len(self._tests), 1)

    def __iter__(self) -> Iterator[HypothesisTest]:
        if self._is_impossible:
            yield HypothesisTest(IMPOSSIBLE, 0.0)
        for name, test in self._tests.items():
            yield HypothesisTest(name, test())

    def passes(self, alpha: float) -> bool:
        return all(test.p_value > self.level(alpha) for test in self)
