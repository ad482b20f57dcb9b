"""An answer's frame and its numbers, alike in every task."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from math import ceil, floor
from typing import IO, Any

import markov
from markov.bounds import NEARLY_BEST, Bounds, is_nearly_best
from markov.display import MORE_PLAYERS, counted, number, one_line, percentage
from markov.errors import InputError
from markov.model.notation import in_minutes, read_pace
from markov.model.steps import numbers_in_order
from markov.ratios import Exact, written

from .screen import BOLD, COLOURS, FAINT, Screen

_OUTCOME_NAMES: dict[Any, str] = {
    "a": "A wins",
    "b": "B wins",
    "draw": "Draw",
    "endless": "Never ends",
    "unfinished": "Unfinished",
}
_SHORT_FRACTION = 10**7
_MOST_DIGITS = 10_000


def from_bounds(notes: Iterable[str], way_on: str = "") -> str:
    if is_nearly_best(notes):
        return f"These figures come from proven bounds, but some belong to {NEARLY_BEST}."
    return f"These figures come from proven bounds, and every digit shown is right.{way_on}"


def outcome_name(outcome: object) -> str:
    if outcome in MORE_PLAYERS:
        return f"{str(outcome).upper()} wins"
    return _OUTCOME_NAMES.get(outcome) or one_line(str(outcome))


def shown_outcomes(chances: Mapping[Any, Any]) -> list[Any]:
    """The outcomes to list: those that can happen, and both sides' wins, unless all are the game's own."""
    has_others = any(outcome not in _OUTCOME_NAMES for outcome in chances)
    with_sides = chances.get("a") or chances.get("b") or not has_others
    shown = [outcome for outcome, chance in chances.items() if chance or (with_sides and outcome in ("a", "b"))]
    players = iter(sorted(filter(_is_a_player, shown)))
    shown = [next(players) if _is_a_player(outcome) else outcome for outcome in numbers_in_order(shown)]
    return sorted(shown, key=lambda outcome: outcome in ("draw", "endless", "unfinished"))


def _is_a_player(outcome: object) -> bool:
    return isinstance(outcome, str) and len(outcome) == 1 and outcome.islower()


def shared_rules(rules: Mapping[str, str]) -> dict[str, str]:
    """The settings in force, with one that is the same for both sides given once."""
    shown = {}
    for name, value in rules.items():
        both = name.rpartition("-")[0]
        shown[both if rules.get(f"{both}-a") == rules.get(f"{both}-b") is not None else name] = value
    return shown


def rules_line(rules: Mapping[str, str]) -> str:
    return ", ".join(f"{name}={value}" for name, value in shared_rules(rules).items())


def pace_remark(pace: Fraction | float) -> str:
    return f"Minutes are at {counted(f'{float(pace):g}', 'second')} a round."


def _rough_share(chance: float, is_certain: bool) -> str:
    if chance > 0.9994:
        return "100%" if is_certain else ">99.9%"
    return "0%" if not chance else "<0.1%" if chance < 0.0005 else f"{chance:.1%}"


class Printer(Screen):
    """A screen that writes numbers as --digits, --exact and --pace ask, and remembers what its footer must explain."""

    def __init__(self, digits: int, exact: bool, file: IO[Any] | None = None, pace: float | None = None) -> None:
        super().__init__(file)
        if not 0 <= digits <= _MOST_DIGITS:
            raise InputError(f"--digits must be from 0 to {_MOST_DIGITS:,}. For every digit, use --exact.")
        self.digits, self.exact, self.pace = digits, exact, None if pace is None else read_pace(pace)
        self._long_fractions: list[str] = []
        self._has_bounds = False

    def notice_bounds(self, value: object) -> None:
        self._has_bounds = self._has_bounds or isinstance(value, Bounds)

    def heading(self, title: str) -> None:
        self.say(title, BOLD, hang="  ")
        self.lines()

    def sentences(self, texts: Iterable[str]) -> None:
        for text in texts:
            self.say(text, indent="  ", hang="  ")

    def footer(self, rules: Mapping[str, str], goals: Sequence[str], notes: Iterable[str]) -> None:
        if self._long_fractions:
            self.lines(["", *self._long_fractions])
        if self._has_bounds or rules or goals:
            self.lines()
        for goal in goals:
            self.say(f"Goal: {one_line(goal)}", FAINT, hang="  ")
        if self._has_bounds:
            self.say(from_bounds(notes, " For fractions, pass --exact."), FAINT, hang="  ")
        if rules:
            self.say(f"Rules: {rules_line(rules)}", FAINT, hang="  ")

    def percent(self, chance: Fraction | Bounds) -> str:
        self.notice_bounds(chance)
        return percentage(chance, self.digits)

    def number(self, value: Exact | Bounds) -> str:
        self.notice_bounds(value)
        return number(value, self.digits)

    def rounds(self, value: Exact | Bounds) -> str:
        return "infinite" if isinstance(value, float) else counted(self.number(value), "round")

    def minutes(self, rounds: Any) -> Any:
        """A length in minutes, or a dictionary of them. With no pace, it is None."""
        if isinstance(rounds, dict):
            return {name: self.minutes(each) for name, each in rounds.items()}
        return self.pace and in_minutes(rounds, self.pace)

    def length(self, rounds: Exact | Bounds) -> str:
        """Such as `18.66 rounds (3.11 minutes)`."""
        if self.pace is None or isinstance(rounds, float):
            return self.rounds(rounds)
        return f"{self.rounds(rounds)} ({counted(self.number(self.minutes(rounds)), 'minute')})"

    def fraction(self, value: Exact | Bounds) -> str:
        """What goes beside a rounded figure. A long fraction that was asked for goes below, under a number."""
        if isinstance(value, float | Bounds) or (value.denominator == 1 and value < 10**15):
            return ""
        if value.denominator < _SHORT_FRACTION and value.numerator < 100 * _SHORT_FRACTION:
            return written(value)
        if not self.exact:
            return ""
        mark = f"[{len(self._long_fractions) + 1}]"
        self._long_fractions.append(f"{mark} {written(value)}")
        return mark

    def chance_cells(self, chance: Fraction | Bounds) -> list[str]:
        return [self.percent(chance), self.fraction(chance)]

    def number_cells(self, value: Exact | Bounds) -> list[str]:
        return [self.number(value), self.fraction(value)]

    def chances(self, rows: Iterable[tuple[str, Fraction, object]]) -> None:
        """Rows of a name, a chance and the side whose colour its bar takes."""
        cells = [
            [name, *self.chance_cells(c), self.bar(float(c), 20, COLOURS.get(str(side)))] for name, c, side in rows
        ]
        self.figures(cells, "<><<")

    def figures(self, rows: Sequence[Sequence[str]], alignment: str = "<") -> None:
        """Rows of a name, a figure and its fraction, which gives way on a narrow screen unless it was asked for."""
        self.table(rows, alignment, needed=3 if self.exact else 2)

    def histogram(self, heading: str, bars: Sequence[Any], shown: Callable[[Any], str], is_certain: bool) -> None:
        """The bars are the first and last value of each, and about its chance."""
        if not bars:
            return
        dash = " to " if bars[0].first < 0 else "-"
        spans = [shown(first) if first == last else f"{shown(first)}{dash}{shown(last)}" for first, last, _ in bars]
        tallest, width = max(bar.chance for bar in bars) or 1, min(self.width - 15 - max(map(len, spans)), 40)
        rows = [[heading, "About"]]
        for span, (_, _, chance) in zip(spans, bars, strict=True):
            rows.append([span, _rough_share(chance, is_certain), self.bar(chance / tallest, width, COLOURS["a"])])
        self.lines()
        self.table(rows, ">><", header=True, needed=2)

    def estimated_mean(self, mean: "markov.Estimate") -> list[str]:
        return [f"~{self.number(Fraction(mean.estimate))}", self._interval(mean, 1)]

    def estimated_chance(self, chance: "markov.Estimate") -> list[str]:
        """An estimate and its interval. What was never seen may still be possible, so it is not shown as 0%."""
        extremes = {0.0: "never seen", 1.0: "every time"}
        seen = extremes.get(chance.estimate) or f"~{self.percent(Fraction(chance.estimate))}"
        return [seen, f"{self._interval(chance, 100)}%"]

    def _interval(self, estimate: "markov.Estimate", scale: int) -> str:
        """Such as `47.80 to 53.99`, with the ends rounded outwards."""
        places = min(self.digits, 12)
        low, high = floor(estimate.low * scale * 10**places), ceil(estimate.high * scale * 10**places)
        return f"{low / 10**places:,.{places}f} to {high / 10**places:,.{places}f}"
