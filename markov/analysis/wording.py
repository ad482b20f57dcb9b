"""What a table's sides, variants and columns are called where people read them."""

import csv
from collections.abc import Iterable, Mapping
from contextlib import suppress

from ..display import MORE_PLAYERS, counted, one_line
from ..errors import InputError, MarkovError, quoted
from ..games import all_games
from ..model.settings import Rules
from .columns import at_least, over_by

# A caption for each column, and a short heading.
_COLUMNS = {
    "win_a": ("{a}'s chance to win", "{a} wins"),
    "win_b": ("{b}'s chance to win", "{b} wins"),
    **{name: (f"{name.upper()}'s chance to win", f"{name.upper()} wins") for name in MORE_PLAYERS},
    "draw": ("Chance of a draw", "Draw"),
    "endless": ("Chance that play never ends", "Never ends"),
    "mean": ("Mean length in rounds", "Mean rounds"),
    "median": ("Median length in rounds", "Median rounds"),
    "p95": ("Rounds within which 95% of games end", "95% by round"),
    "mean_minutes": ("Mean length in minutes", "Mean minutes"),
    "median_minutes": ("Median length in minutes", "Median minutes"),
    "p95_minutes": ("Minutes within which 95% of games end", "95% by minute"),
    "score": ("Mean score", "Mean score"),
    "score_median": ("Median score", "Median score"),
    "comeback": ("Wins that are comebacks", "Comeback"),
    "lead_changes": ("Mean changes of lead", "Lead changes"),
    "idle": ("Rounds that change nothing", "Idle"),
    "foregone": ("Rounds when the result is all but settled", "Foregone"),
}


class Wording:
    """Names for sides, settings and columns. Values are put in words by these rules, or by the built-in games'."""

    def __init__(self, side_names: object = None, rules_types: Iterable[type[Rules]] | None = None) -> None:
        names = ["A", "B"] if side_names is None else read_names(side_names, 2, "side")
        self.sides = dict(zip("ab", names, strict=True))
        self._rules_types = [game.rules_type for game in all_games()] if rules_types is None else list(rules_types)

    def _names(self, column: str) -> list[str]:
        if (rounds := over_by(column)) is not None:
            return [f"Chance that the game is over within {counted(rounds, 'round')}", f"Over by {rounds:,}"]
        if (least := at_least(column)) is not None:
            return [f"Chance of a score of at least {least}", f"At least {least}"]
        return [each.format_map(self.sides) for each in _COLUMNS.get(column, ())] or [one_line(column)]

    def caption(self, column: str) -> str:
        return self._names(column)[0]

    def heading(self, column: str) -> str:
        return self._names(column)[-1]

    def against(self, a: str, b: str) -> str:
        return f"{a} ({self.sides['a']}) against {b} ({self.sides['b']})"

    def value(self, setting: str, text: str) -> str:
        for rules_type in self._rules_types:
            known = rules_type.names().get(setting)
            if known and known.in_words:
                with suppress(MarkovError):
                    return known.in_words(known.parse(setting, text))
        return one_line(text)

    def settings(self, values: Mapping[str, str]) -> str:
        """A variant in words, such as `cap=1, limit=9`, or `1 skull, 1 shield, 4 runes; cap=1`."""
        parts, joint = [], ", "
        for name, text in values.items():
            words, side = self.value(name, text), self.sides.get(name.partition("-")[2])
            if words == one_line(text):
                parts.append(f"{one_line(name)}={words}")
            else:
                parts.append(f"{side}: {words}" if side else words)
                joint = "; "
        return joint.join(parts)


def read_names(names: object, wanted: int, what: str) -> list[str]:
    """Distinct names, from a list or from text that is split at its commas, except within double quotes."""
    if isinstance(names, str):
        names = next(csv.reader([one_line(names)[:100_000]], skipinitialspace=True), [])
    found = [one_line(str(name).strip()) for name in names] if isinstance(names, Iterable) else []
    if len(found) != wanted:
        raise InputError(
            f"Give {counted(wanted, 'name')}, one for each {what} and joined by commas, not {len(found):,}. "
            "Put a name that holds a comma in double quotes."
        )
    if not all(found) or len(set(found)) < wanted:
        raise InputError(f"Each {what} needs a name of its own, which {quoted(','.join(found))} does not give.")
    return found
