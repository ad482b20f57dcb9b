"""The verdict on a simulator, and the sentences that explain it."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..display import counted, one_line
from ..errors import listed
from ..logs.log import NOT_A, NOT_B, UNSTATED, Span
from ..model.steps import ENDLESS, UNFINISHED

IMPOSSIBLE = "impossible game"

_HEADINGS: dict[Hashable, str] = {"draw": "Draws", UNFINISHED: "Unfinished", ENDLESS: "Never ends"}
_HEADINGS |= {player: f"{player.upper()} wins" for player in "abcdefgh"}
_RESULTS: dict[Hashable, tuple[str, str]] = {
    "a": ("a win for A", "wins for A"),
    "b": ("a win for B", "wins for B"),
    "draw": ("a draw", "draws"),
    UNFINISHED: ("an unfinished game", "unfinished games"),
    NOT_A: ("a game not won", "games that A did not win"),
    NOT_B: ("a game that B did not win", "games that B did not win"),
    UNSTATED: ("a game over", "games"),
}


class HypothesisTest(NamedTuple):
    name: str
    p_value: float


class ImpossibleGame(NamedTuple):
    place: int  # its line, or its number among the results
    text: str


class Discrepancy(NamedTuple):
    place: int | None  # of a row of totals
    text: str


class Compared(NamedTuple):
    name: str
    observed: int
    expected: float


class Explanation(NamedTuple):
    cause: str
    text: str

    @property
    def causes(self) -> list[str]:
        return [self.cause]


@dataclass(frozen=True, repr=False)
class Report:
    """What `check` returns: the verdict, the figures behind it and, for a log that fails, the likely causes."""

    verdict: str = "inconclusive"  # or consistent, or inconsistent
    games: int = 0
    matchups: int = 1
    counts: dict[Hashable, int | None] = field(default_factory=dict)  # None where the log does not say exactly
    expected: dict[Hashable, float] = field(default_factory=dict)
    total_rounds: int | None = None
    expected_rounds: float | None = None  # in all
    alpha: float = 0.0
    level: float = 0.0  # the p-value at or below which a test fails
    detectable: float = 0.0
    tests: list[HypothesisTest] = field(default_factory=list)
    impossible: ImpossibleGame | None = None  # the first
    explanations: list[Explanation] = field(default_factory=list)
    reading: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    detectable_length: float | None = None  # in rounds
    count_ranges: dict[Hashable, Span] = field(default_factory=dict)  # where rounded rates stand for the counts
    mean_range: tuple[float, float] | None = None  # what a summary's mean length stands for
    changes: list[Compared] = field(default_factory=list)  # in the rounds of a trace
    discrepancies: list[Discrepancy] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    untested: list[str] = field(default_factory=list)
    reason: str = ""  # what the verdict rests on, where that is not just the tests

    @property
    def _has_sides(self) -> bool:
        return bool(self.expected["a"] or self.expected["b"])

    def record(self) -> dict[str, Any]:
        """As `--format json` gives it, with the numbers still exact."""
        found = {name: value for name, value in vars(self).items() if name != "notes"}
        found["explanations"] = [each._asdict() | {"causes": each.causes} for each in self.explanations]
        return found | {"mean_range": self.mean_range and dict(zip(("low", "high"), self.mean_range, strict=True))}

    def headline(self) -> str:
        games = counted(self.games, "game")
        games += f" in {self.matchups:,} matchups" if self.matchups > 1 else ""
        games += f" ({counted(self.total_rounds or 0, 'round')})" if self.changes else ""
        more = [f"{len(self.untested) - 6} more"] if len(self.untested) > 6 else []
        untested = f" Not tested: {listed([*self.untested[:6], *more], 'and')}." if self.untested else ""
        nothing = "nothing that was tested" if untested else "nothing"
        but = f", but {self.reason}" * bool(self.reason)
        has_failed = any(test.p_value <= self.level for test in self.tests)
        faults = filter(None, [f"the log of {games} does not fit the rules" * has_failed, self.reason])
        return {
            "consistent": f"Consistent: {nothing} in {games} contradicts the rules{but}.",
            "inconsistent": f"Inconsistent: {', and '.join(faults)}.",
            "inconclusive": f"Inconclusive: the log fits{but}.",
        }[self.verdict] + untested

    def comparison(self) -> list[tuple[str, str, str]]:
        """Rows of a name, what was observed and what was expected."""
        spans = {outcome: Span(count, count) for outcome, count in self.counts.items() if count is not None}
        spans |= {outcome: span for outcome, span in self.count_ranges.items() if span != (0, self.games)}
        rows = [
            (heading(outcome), between(*spans[outcome]), _figure(expected))
            for outcome, expected in self.expected.items()
            if outcome in spans
            and not self.changes  # a trace is judged by its rounds
            and (spans[outcome].high or expected > 1e-3 or (outcome in ("a", "b") and self._has_sides))
        ]
        sides = [(side, spans[side].low) for side in "ab" if side in spans]
        if len(rows) == len(sides) == 1 and None in self.counts.values() and not self.count_ranges:
            ((known, count),) = sides
            rows.append((f"Not {known.upper()}", f"{self.games - count:,}", _figure(self.games - self.expected[known])))
        if self.expected_rounds is not None and (self.mean_range or self.total_rounds is not None):
            mean = sum(self.mean_range) / 2 if self.mean_range else (self.total_rounds or 0) / self.games
            rows.append(("Mean length", f"{mean:,.2f}", f"{self.expected_rounds / self.games:,.2f}"))
        return rows + [(f"Rounds in which {name}", f"{seen:,}", _figure(due)) for name, seen, due in self.changes]

    def test_results(self) -> list[tuple[str, str, bool]]:
        """Rows of a test's name, its p-value, and whether it failed."""
        return [
            (name, f"{p_value:.2g}" if p_value > 1e-99 or name == IMPOSSIBLE else "<1e-99", p_value <= self.level)
            for name, p_value in self.tests
        ]

    def findings(self) -> list[str]:
        if self.verdict != "inconsistent":
            return [*self.advice, f"That is no proof. {self._power()}"]
        lines = [each.text for each in (self.impossible, *self.discrepancies) if each]
        if self.explanations:
            is_one = len(self.explanations) == 1
            lines.append("It would fit if:" if is_one else "It would fit with any of these, likeliest first:")
        return [*lines, *(f"  {cause}: {text}" for cause, text in self.explanations), *self.advice]

    def _power(self) -> str:
        chance = "A's chance to lose something in a round" if self.changes else "A's chance"
        chance = chance if self._has_sides or self.changes else "a result's chance"
        errors = [f"{_two_digits(100 * self.detectable)} percentage points in {chance}"] if self.detectable < 1 else []
        if self.detectable_length:
            errors.append(f"{_two_digits(self.detectable_length)} rounds in the mean length")
        if not errors:
            return "Even a large error could hide in so little."
        found = ", or of about ".join(errors) + ("," if len(errors) > 1 else "")
        return f"This many games would reveal an error of {found} four times in five; a smaller one could well hide."

    def __repr__(self) -> str:
        compared = [f"  {name}: {seen} observed, {expected} expected" for name, seen, expected in self.comparison()]
        failed = [
            f"  Failed: {name} (p-value {shown}, held to {self.level:.2g})"
            for name, shown, fails in self.test_results()
            if fails
        ]
        return "\n".join([self.headline(), *compared, *failed, *self.findings(), *self.notes])


def one_result(outcome: Hashable) -> str:
    return _RESULTS[outcome][0] if outcome in _RESULTS else f"the end {outcome!r}"


def heading(outcome: Hashable) -> str:
    return _HEADINGS.get(outcome) or one_line(str(outcome))


def result_name(outcome: Hashable, plural: bool = False) -> str:
    own = one_line(repr(outcome))
    return _RESULTS.get(outcome, (f"the outcome {own}", f"games that end in {own}"))[plural]


def about(expected: float) -> str:
    return "none" if not expected else f"about {expected:,.0f}" if expected >= 10 else f"about {expected:.2g}"


def between(low: int, high: int) -> str:
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def _two_digits(value: float) -> str:
    return f"{value:.2g}" if value < 99 else f"{value:,.0f}"


def _figure(expected: float) -> str:
    return f"{expected:,.1f}" if expected >= 0.1 else f"{expected:.2g}"
