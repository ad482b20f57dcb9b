"""For users' own test suites."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from .checking.check import check
from .checking.report import Report
from .limits import Progress
from .logs.results import Results
from .model.steps import Playable

__all__ = ["assert_matches"]


def assert_matches(
    game: Playable,
    results: Results | Callable[[], Any] | Playable,
    *,
    alpha: float | Fraction | str = 0.001,
    detect: float | Fraction | str | None = None,
    max_rounds: int | None = None,
    strict: bool = False,
    exactly: bool = False,
    ignore_rounds: bool = False,
    games: int | None = None,
    diagnose: bool = True,
    progress: Progress | None = None,
    no_limit: bool = False,
) -> Report:
    """Like `check`, but fails the test, with the report's explanation, unless the verdict is `consistent`.

    `diagnose=False` skips the search for causes, which takes most of a failure's time.
    """
    __tracebackhide__ = True
    report = check(
        game,
        results,
        alpha=alpha,
        detect=detect,
        strict=strict,
        exactly=exactly,
        max_rounds=max_rounds,
        ignore_rounds=ignore_rounds,
        games=games,
        diagnose=diagnose,
        progress=progress,
        no_limit=no_limit,
    )
    if report.verdict != "consistent":
        raise AssertionError(str(report))
    return report
