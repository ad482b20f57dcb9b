"""An answer's frame and its numbers, alike in every task."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from math import ceil, floor
from typing import IO, TYPE_CHECKING, Any

from markov.bounds import Bounds
from markov.display import MORE_PLAYERS, counted, number, one_line, percentage
from markov.errors import InputError, one_of
from markov.exact import Exact, written
from markov.model.model import Model
from markov.work import Bounded

from .screen import BOLD, COLOURS, FAINT, Screen, note

if TYPE_CHECKING:
    from markov.estimates import Estimate

_OUTCOME_NAMES: dict[Any, str] = {
    "a": "A wins",
    "b": "B wins",
    "draw": "Draw",
    "endless": "Never ends",
    "unfinished": "Unfinished",
}
FROM_BOUNDS = "These figures come from proven bounds, and every digit shown is right."
_SHORT_FRACTION = 10**7
_MOST_DIGITS = 10_000


def outcome_name(outcome: object) -> str:
    if outcome in MORE_PLAYERS:
        return f"{str(outcome).upper()} wins"
    return _OUTCOME_NAMES.get(outcome) or one_line(str(outcome))


def shown_outcomes(chances: Mapping[Any, Any]) -> list[Any]:
    """Those that can happen; and both sides' wins, unless the game only has outcomes of its own."""
    has_others = any(chance for outcome, chance in chances.items() if outcome not in _OUTCOME_NAMES)
    with_sides = chances.get("a") or chances.get("b") or not has_others
    shown = [outcome for outcome, chance in chances.items() if chance or (with_sides and outcome in ("a", "b"))]
    return sorted(shown, key=lambda outcome: outcome in ("draw", "endless", "unfinished"))


def title_of(model: Model) -> str:
    return model.game_type.title if model.a is None else f"{model.game_type.title}: {model.a} (A) against {model.b} (B)"


def about(model: Model) -> dict[str, Any]:
    """How a JSON answer about one game starts."""
    return {"game": model.game_type.name, "a": model.a, "b": model.b, "rules": model.rules}


def shared_rules(rules: Mapping[str, str]) -> dict[str, str]:
    """The settings in force, with one that is the same for both sides given once."""
    shown = {}
    for name, value in rules.items():
        both = name.rpartition("-")[0]
        shown[both if rules.get(f"{both}-a") == rules.get(f"{both}-b") is not None else name] = value
    return shown


def rules_line(rules: Mapping[str, str]) -> str:
    return ", ".join(f"{name}={value}" for name, value in shared_rules(rules).items())


class Page(Screen):
    def __init__(
        self,
        form: str,
        digits: int,
        exact: bool = False,
        forms: Sequence[str] = ("text", "json"),
        file: IO[Any] | None = None,
    ) -> None:
        super().__init__(file)
        self.form = one_of(form, forms, "format")
        if not 0 <= digits <= _MOST_DIGITS:
            raise InputError(f"--digits must be from 0 to {_MOST_DIGITS:,}. For every digit, use --exact.")
        self.digits, self.exact = digits, exact
        self._long_fractions: list[str] = []
        self.asks_bounds = self._has_bounds = False

    def bounds(self, asked: bool) -> Bounded:
        """The kind of number to ask for. Text shows few digits, so it may turn to bounds by itself."""
        if asked and self.exact:
            raise InputError("--exact asks for fractions, and --bounds does without them. Keep one of the two.")
        self.asks_bounds = asked
        return asked or ("auto" if self.form == "text" and not self.exact else False)

    def heed(self, value: object) -> None:
        """Remember that bounds were shown, so as to say so."""
        self._has_bounds = self._has_bounds or isinstance(value, Bounds)

    def json(self, answer: Mapping[str, Any], notes: Iterable[str] = ()) -> None:
        from .as_json import to_json

        self.lines([to_json(answer)])
        for text in notes:
            note(text)

    @contextmanager
    def text(self, title: str, rules: Mapping[str, str], notes: Iterable[str] = ()) -> Iterator[None]:
        self.say(title, BOLD, hang="  ")
        self.lines()
        yield
        if self._long_fractions:
            self.lines(["", *self._long_fractions])
        if self._has_bounds:
            self.lines()
            self.say(f"{FROM_BOUNDS} For fractions, pass --exact.", FAINT, hang="  ")
        if rules:
            self.lines([] if self._has_bounds else [""])
            self.say(f"Rules: {rules_line(rules)}", FAINT, hang="  ")
        for text in notes:
            note(text)

    def percent(self, chance: Fraction | Bounds) -> str:
        self.heed(chance)
        return percentage(chance, self.digits)

    def number(self, value: Exact | Bounds) -> str:
        self.heed(value)
        return number(value, self.digits)

    def rounds(self, value: Exact | Bounds) -> str:
        return "infinite" if isinstance(value, float) else counted(self.number(value), "round")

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

    def chances(self, rows: Sequence[tuple[str, Fraction, object]], below: Sequence[Sequence[str]] = ()) -> None:
        """Rows of a name, a chance and the side whose colour its bar takes."""
        self.table(
            [
                *(
                    [name, self.percent(c), self.fraction(c), self.bar(float(c), 20, COLOURS.get(str(side)))]
                    for name, c, side in rows
                ),
                *below,
            ],
            "<><<",
            needed=3 if self.exact else 2,
        )

    def estimated_mean(self, mean: "Estimate") -> list[str]:
        return [f"~{self.number(Fraction(mean.estimate))}", self._interval(mean, 1)]

    def estimated_chance(self, chance: "Estimate") -> list[str]:
        """What was never seen is not thereby impossible, so it is not shown as 0%."""
        seen = {0.0: "never seen", 1.0: "every time"}.get(
            chance.estimate
        ) or f"~{self.percent(Fraction(chance.estimate))}"
        return [seen, f"{self._interval(chance, 100)}%"]

    def _interval(self, estimate: "Estimate", scale: int) -> str:
        """The ends are rounded outwards."""
        places = min(self.digits, 12)
        low, high = floor(estimate.low * scale * 10**places), ceil(estimate.high * scale * 10**places)
        return f"{low / 10**places:,.{places}f} to {high / 10**places:,.{places}f}"
