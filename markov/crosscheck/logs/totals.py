"""Logs that give only totals: lines such as `Player 1 wins: 499,958`."""

import re
from collections.abc import Iterable

from ...errors import InputError, quoted
from ..log import Entry, Log
from .cells import cleaned, whole, words
from .options import Options
from .text import is_decoration

_NUMBER = r"[0-9](?:[0-9.,'_\u2019]| (?=[0-9]{3}\b)|e\+?)*(?<![,.])"
_NAMED = re.compile(
    rf"(?P<name>[^:=]+?)(?:\s*[:=]\s*|(?:(?<=wins)|(?<=won)|(?<=draws)|(?<=ties))\s+)(?P<number>{_NUMBER})(?P<rest>.*)"
)
_REMARK = re.compile(
    r"\s*(?:games?|times)?"
    r"\s*(?:(?:/|of|out of)\s*[0-9][0-9,]*\s*(?:games)?)?"
    r"\s*(?:[(\[][^)\]]*[)\]]|[0-9.]+ ?%)?[\s.,;|]*"
)
_ALL_GAMES = re.compile(r"(?:total|games|total games|games played|number of games|n games|simulations|trials|n)")


def _result(name: str, options: Options) -> str | None:
    return options.result(name) or options.result(re.sub(r"\s*(wins?|won)$", "", name))


def is_total(line: str, options: Options) -> bool:
    match = _NAMED.match(cleaned(line).lstrip("-* "))
    return bool(match and (_result(match["name"], options) or match["name"].endswith(("wins", "won"))))


def read_totals(lines: Iterable[str], options: Options) -> Log:
    totals, unused = Totals(Log(reading=["Read as lines of totals."]), options), []
    for place, line in enumerate(lines, start=1):
        text = "" if is_decoration(line) else cleaned(line).lstrip("-* ")
        while match := _NAMED.match(text):
            remark = _REMARK.match(match["rest"])
            text = match["rest"][remark.end() if remark else 0 :]
            number = match["number"] if not text or _NAMED.match(text) else match["number"] + match["rest"]
            if not totals.add(match["name"], number, place):
                unused.append(place)
                break
        else:
            if text and (_result(re.split("[:=,;]", text)[0], options) or re.search(r"\bwins\b.*[0-9]", text)):
                raise InputError(f"Line {place}: cannot read {quoted(text)} as a total. Write it as 'A wins: 4983'.")
            unused += [place] * bool(text)
    if unused:
        totals.log.reading.append(f"Did not use line{'s' * (len(unused) > 1)} {', '.join(map(str, unused[:12]))}.")
    return totals.finish()


class Totals:
    def __init__(self, log: Log, options: Options) -> None:
        self.log, self._options, self._stated = log, options, 0

    def add(self, name: str, number: object, place: int) -> bool:
        """Take in a named number, and say whether it was a count of games."""
        result, games = _result(name, self._options), whole(number)
        if result is None and name.endswith(("wins", "won")) and not re.search("rounds|turns|average|mean", name):
            raise InputError(
                f"{self.log.where(place)}: {quoted(name)} names no known side. Say which is which, with "
                "--a-label and --b-label."
            )
        if result is None:
            is_sum = games is not None and bool(_ALL_GAMES.fullmatch(words(name)))
            self._stated += games or 0 if is_sum else 0
            return is_sum
        if games is None:
            raise InputError(
                f"{self.log.where(place)}: {quoted(cleaned(number))} is not plainly a whole number of games. "
                "Give counts, as in 'A wins: 4983', or use --counts a=4983,b=4980."
            )
        entry = Entry(None, result, None)
        if entry in self.log.entries:
            raise InputError(
                f"{self.log.where(place)}: {quoted(name)} has a second total, which may be a running one or "
                "another run's. Keep one set of totals, or add them up in --counts."
            )
        self.log.add(entry, games, place)
        return True

    def finish(self) -> Log:
        games = sum(seen.games for seen in self.log.entries.values())
        if self._stated and self._stated != games:
            raise InputError(
                f"The log speaks of {self._stated:,} games, but its results add up to {games:,}. "
                "Give every result, as with --counts a=4983,b=4980,draw=37."
            )
        if len(self.log.entries) == 1 and not self._stated:
            raise InputError(
                "The log gives the total of only one result. Give them all, as with --counts a=4983,b=4980."
            )
        return self.log
